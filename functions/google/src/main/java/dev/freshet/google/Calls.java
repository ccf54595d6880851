package dev.freshet.google;

import com.google.api.client.googleapis.json.GoogleJsonError;
import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.gax.rpc.ApiException;
import com.google.cloud.bigtable.data.v2.models.MutateRowsException;
import dev.freshet.operator.cloud.CloudException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Gives every client's failures one form. */
public final class Calls {
  public interface Call<T> {
    T run() throws IOException;
  }

  private Calls() {}

  public static <T> T call(Call<T> call) {
    try {
      return call.run();
    } catch (GoogleJsonResponseException e) {
      GoogleJsonError error = e.getDetails();
      throw new CloudException(
          status(e),
          error == null ? "HTTP " + e.getStatusCode() : error.getMessage() + violations(error),
          e);
    } catch (ApiException e) {
      // A batch fails under the status OK and a fixed text. Only its entries say why.
      ApiException why =
          e instanceof MutateRowsException batch ? batch.getFailedMutations().get(0).getError() : e;
      throw new CloudException(
          CloudException.Status.named(why.getStatusCode().getCode().name()),
          String.valueOf(why.getMessage())
              .replaceFirst("^(io\\.grpc\\.\\w+: [A-Z_]+|com\\.google\\.[\\w.]+): ", ""),
          e);
    } catch (IOException e) {
      throw new CloudException(CloudException.Status.UNAVAILABLE, e.toString(), e);
    }
  }

  static void run(Runnable call) {
    call(
        () -> {
          call.run();
          return true;
        });
  }

  static <T> Optional<T> ifFound(Call<T> call) {
    try {
      return Optional.of(call(call));
    } catch (CloudException e) {
      if (e.status() == CloudException.Status.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  // Cloud Storage's errors carry no status name.
  private static CloudException.Status status(GoogleJsonResponseException e) {
    if (e.getDetails() != null && e.getDetails().get("status") instanceof String name) {
      return CloudException.Status.named(name);
    }
    return switch (e.getStatusCode()) {
      case 400 -> CloudException.Status.INVALID_ARGUMENT;
      case 403 -> CloudException.Status.PERMISSION_DENIED;
      case 404 -> CloudException.Status.NOT_FOUND;
      case 429 -> CloudException.Status.RESOURCE_EXHAUSTED;
      default -> CloudException.Status.UNAVAILABLE;
    };
  }

  /** "The template parameters are invalid" says which ones only in its details. */
  private static String violations(GoogleJsonError error) {
    List<GoogleJsonError.Details> details = error.getDetails();
    return details == null
        ? ""
        : details.stream()
            .map(GoogleJsonError.Details::getParameterViolations)
            .filter(Objects::nonNull)
            .flatMap(List::stream)
            .map(violation -> " " + violation.getParameter() + ": " + violation.getDescription())
            .collect(Collectors.joining(";"));
  }
}
