package dev.freshet.sandbox.transport;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.freshet.sandbox.rpc.ServiceException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One REST method. The call log gets the group of its path that is named {@code resource}. If there
 * is none, the handler logs the call.
 */
public record Route(
    String verb, Pattern path, String service, String method, Function<RestCall, Reply> handler) {
  public record Reply(int status, Map<String, String> headers, ByteString body) {
    public Reply(Map<String, String> headers, ByteString body) {
      this(200, headers, body);
    }

    /** Takes a JSON tree, a map, or a model of Google's clients. */
    public static Reply of(Object json) {
      return new Reply(
          Map.of("Content-Type", "application/json; charset=UTF-8"),
          ByteString.copyFromUtf8(Json.object().pojoNode(json).toString()));
    }

    /** An error in the form of Google's JSON APIs. Not every one has a canonical code. */
    public static Reply error(int status, String message, Optional<ServiceException.Code> code) {
      ObjectNode json = Json.object();
      ObjectNode error = json.putObject("error").put("code", status).put("message", message);
      code.ifPresent(known -> error.put("status", known.name()));
      Reply reply = of(json);
      return new Reply(status, reply.headers(), reply.body());
    }
  }

  public static Route json(
      String verb, String path, String service, String method, Function<RestCall, ?> handler) {
    return new Route(verb, Pattern.compile(path), service, method, handler.andThen(Reply::of));
  }
}
