package dev.freshet.pipeline.secret;

import com.google.cloud.secretmanager.v1.SecretManagerServiceClient;
import com.google.cloud.secretmanager.v1.SecretManagerServiceSettings;
import com.google.protobuf.ByteString;
import dev.freshet.pipeline.emulator.Emulator;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;

/**
 * A version of a secret in Secret Manager. Only its name is in the job's graph, and a worker reads
 * the value when it needs it.
 */
public record Secret(String version, String emulatorHost) implements Serializable {
  /** Follows {@code SECRET_MANAGER_EMULATOR_HOST}. */
  public static Secret of(String version) {
    return new Secret(version, Emulator.hostIn("SECRET_MANAGER_EMULATOR_HOST"));
  }

  public ByteString read() {
    SecretManagerServiceSettings.Builder settings = SecretManagerServiceSettings.newBuilder();
    Emulator.redirect(settings, emulatorHost);
    try (SecretManagerServiceClient client = SecretManagerServiceClient.create(settings.build())) {
      return client.accessSecretVersion(version).getPayload().getData();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
