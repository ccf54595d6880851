package dev.freshet.bench;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The figure that a few noisy rounds are reported by. */
public final class Median {
  private Median() {}

  public static <T> double of(List<T> rounds, ToDoubleFunction<T> figure) {
    return Quantiles.median().compute(rounds.stream().mapToDouble(figure).toArray());
  }
}
