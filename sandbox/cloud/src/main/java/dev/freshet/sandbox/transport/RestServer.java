package dev.freshet.sandbox.transport;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.freshet.sandbox.rpc.ServiceException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.zip.GZIPInputStream;

/** Serves routes on a free loopback port, with errors in the form of Google's JSON APIs. */
public final class RestServer implements AutoCloseable {
  private static final int MAX_BODY_BYTES = 16 << 20;

  static {
    // The JDK's server writes a reply in two parts, and the second would wait 40 ms for an ACK.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(4);
  private final List<Route> routes;
  private final CallLog.Recorder caller;

  public RestServer(List<Route> routes, CallLog.Recorder caller) throws IOException {
    this.routes = routes;
    this.caller = caller;
    server = HttpServer.create(Loopback.anyPort(), 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  /** The root, with no closing slash. */
  public String url() {
    return "http://" + Loopback.address(server.getAddress().getPort());
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        send(exchange, dispatch(exchange));
      } catch (ServiceException e) {
        refuse(exchange, e.code(), String.valueOf(e.getMessage()));
      } catch (RuntimeException e) {
        refuse(exchange, ServiceException.Code.INTERNAL, e.toString());
      }
    }
  }

  private Route.Reply dispatch(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    ByteString body = body(exchange);
    // Google's Java client sends a long GET as a POST, with the query as its body.
    String override = exchange.getRequestHeaders().getFirst("X-HTTP-Method-Override");
    String verb = Objects.requireNonNullElse(override, exchange.getRequestMethod());
    String query =
        "GET".equals(override)
            ? body.toStringUtf8()
            : Objects.requireNonNullElse(uri.getRawQuery(), "");
    for (Route route : routes) {
      Matcher match = route.path().matcher(uri.getPath());
      if (route.verb().equals(verb) && match.matches()) {
        if (route.path().pattern().contains("<resource>")) {
          caller.called(route.service(), route.method(), match.group("resource"));
        }
        return route
            .handler()
            .apply(
                new RestCall(caller, match, parameters(query), exchange.getRequestHeaders(), body));
      }
    }
    throw ServiceException.unimplemented(
        "The sandbox does not serve " + verb + " " + uri.getPath());
  }

  private static ByteString body(HttpExchange exchange) throws IOException {
    boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    try (InputStream in =
        zipped ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody()) {
      byte[] bytes = in.readNBytes(MAX_BODY_BYTES + 1);
      if (bytes.length > MAX_BODY_BYTES) {
        throw invalid("Request payload size exceeds the limit.");
      }
      return ByteString.copyFrom(bytes);
    }
  }

  private static Map<String, String> parameters(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : query.split("&")) {
      String[] parts = pair.split("=", 2);
      parameters.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
    }
    return parameters;
  }

  private static void refuse(HttpExchange exchange, ServiceException.Code code, String message)
      throws IOException {
    send(exchange, Route.Reply.error(code.httpStatus(), message, Optional.of(code)));
  }

  private static void send(HttpExchange exchange, Route.Reply reply) throws IOException {
    reply.headers().forEach(exchange.getResponseHeaders()::set);
    exchange.sendResponseHeaders(reply.status(), reply.body().size());
    reply.body().writeTo(exchange.getResponseBody());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
