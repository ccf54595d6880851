package dev.freshet.sandbox.storage;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;
import static dev.freshet.sandbox.rpc.ServiceException.notFound;

import com.google.protobuf.ByteString;
import dev.freshet.sandbox.transport.RestCall;
import dev.freshet.sandbox.transport.Route;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resumable uploads. An object appears only when its last chunk has arrived. */
final class Uploads {
  private static final Pattern PATH = Pattern.compile("/upload/storage/v1/b/(?<bucket>[^/]+)/o");
  private static final Pattern RANGE =
      Pattern.compile("bytes (?:(?<first>\\d{1,9})-\\d+|\\*)/(?<total>\\d{1,9}|\\*)");
  private static final int RESUME_INCOMPLETE = 308;
  private static final int PRECONDITION_FAILED = 412;

  private record Upload(String path, OptionalLong ifGenerationMatch, ByteString received) {}

  private final Storage storage;
  private final Map<String, Upload> open = new ConcurrentHashMap<>();

  Uploads(Storage storage) {
    this.storage = storage;
  }

  List<Route> routes() {
    return List.of(
        new Route("POST", PATH, "storage", "objects.insert", this::begin),
        new Route("PUT", PATH, "storage", "objects.insert", this::chunk));
  }

  private Route.Reply begin(RestCall call) {
    if (!call.query("uploadType").equals("resumable")) {
      throw invalid("The sandbox takes only resumable uploads.");
    }
    storage.getBucket(call.path("bucket"));
    String name =
        call.query("name").isEmpty() ? call.json().path("name").asText() : call.query("name");
    // The right to create the object is checked here, and the chunks need only the id.
    call.caller().called("storage", "objects.insert", "b/" + call.path("bucket") + "/o/" + name);
    String path = "gs://" + call.path("bucket") + "/" + name;
    storage.refusals().check(path);
    String id = UUID.randomUUID().toString();
    open.put(id, new Upload(path, call.number("ifGenerationMatch"), ByteString.EMPTY));
    return new Route.Reply(
        Map.of(
            "Location",
            "http://" + call.header("Host") + call.match().group() + "?upload_id=" + id),
        ByteString.EMPTY);
  }

  private Route.Reply chunk(RestCall call) {
    String id = call.query("upload_id");
    Upload upload = open.get(id);
    Matcher range = RANGE.matcher(call.header("Content-Range"));
    if (upload == null) {
      throw notFound("No such upload.");
    }
    if (!range.matches()
        || (range.group("first") != null
            && Integer.parseInt(range.group("first")) != upload.received().size())) {
      throw invalid("Invalid Content-Range.");
    }
    ByteString received = upload.received().concat(call.body());
    if (range.group("total").equals(Integer.toString(received.size()))) {
      open.remove(id);
      return storage
          .put(upload.path(), received, upload.ifGenerationMatch())
          .map(StorageRest::describe)
          .map(Route.Reply::of)
          .orElseGet(Uploads::conditionNotMet);
    }
    open.put(id, new Upload(upload.path(), upload.ifGenerationMatch(), received));
    return new Route.Reply(
        RESUME_INCOMPLETE,
        received.isEmpty() ? Map.of() : Map.of("Range", "bytes=0-" + (received.size() - 1)),
        ByteString.EMPTY);
  }

  private static Route.Reply conditionNotMet() {
    return Route.Reply.error(
        PRECONDITION_FAILED,
        "At least one of the pre-conditions you specified did not hold.",
        Optional.empty());
  }
}
