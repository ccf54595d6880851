package dev.freshet.sandbox.transport;

import dev.freshet.sandbox.rpc.Refusals;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The distinct calls that each caller has made, which tell the rights that it needs. */
public final class CallLog {
  private static final int KEPT = 10_000;

  public record Call(String caller, String service, String method, String resource) {}

  /** Records one caller's calls. */
  public interface Recorder {
    Recorder NOBODY = (service, method, resource) -> {};

    void called(String service, String method, String resource);

    /** Also refuses calls, which it names as {@code SERVICE/METHOD}. */
    default Recorder refusing(Refusals refusals) {
      return (service, method, resource) -> {
        called(service, method, resource);
        refusals.check(service + "/" + method);
      };
    }

    /** The method is named as in {@code google.pubsub.v1.Publisher/Publish}. */
    default void calledOverGrpc(String method, String resource) {
      called(method.split("\\.")[1], method.substring(method.indexOf('/') + 1), resource);
    }
  }

  private final Set<Call> calls = new LinkedHashSet<>();

  public Recorder of(String caller) {
    return (service, method, resource) -> add(new Call(caller, service, method, resource));
  }

  /** The first 10,000 distinct calls, in order. */
  public synchronized List<Call> calls() {
    return List.copyOf(calls);
  }

  private synchronized void add(Call call) {
    if (calls.size() < KEPT) {
      calls.add(call);
    }
  }
}
