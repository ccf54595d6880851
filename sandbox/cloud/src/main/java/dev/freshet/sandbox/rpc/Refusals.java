package dev.freshet.sandbox.rpc;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Faults: which of the things that a service is asked for it refuses, and how. Thread-safe. */
public final class Refusals {
  private record Rule(Predicate<String> names, ServiceException.Code code, String message) {}

  private final List<Rule> rules = new CopyOnWriteArrayList<>();

  /** Refuses these names until the result is run. Where rules overlap, the oldest answers. */
  public Runnable add(Predicate<String> names, ServiceException.Code code, String message) {
    Rule rule = new Rule(names, code, message);
    rules.add(rule);
    return () -> rules.remove(rule);
  }

  public Optional<ServiceException> of(String name) {
    return rules.stream()
        .filter(rule -> rule.names().test(name))
        .findFirst()
        .map(rule -> new ServiceException(rule.code(), rule.message()));
  }

  /** Throws if the name is refused. */
  public void check(String name) {
    Optional<ServiceException> refusal = of(name);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }
}
