package dev.freshet.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParseException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
  @TaggedBy("is")
  sealed interface Shape {}

  record RoundShape(double radius) implements Shape {}

  record Dot() implements Shape {}

  record Boxed<T>(T value) {}

  record Sample(
      int count,
      boolean on,
      Optional<Duration> pause,
      Map<DayOfWeek, LocalTime> opens,
      List<Shape> shapes,
      Boxed<Optional<String>> boxed,
      Map<String, Object> free) {}

  @WithNulls
  record Shown(Optional<String> name) {}

  private static final String TEXT =
      """
      {"count":3,"on":true,"opens":{"monday":"08:30:00"},\
      "shapes":[{"is":"round","radius":"Infinity"},{"is":"dot"}],\
      "boxed":{},"free":{"all":[1,5000000000,0.5,"<é>"]}}\
      """;

  @Test
  void aValueIsWrittenInOneFormAndReadBackEqual() {
    Sample sample =
        new Sample(
            3,
            true,
            Optional.empty(),
            Map.of(DayOfWeek.MONDAY, LocalTime.of(8, 30)),
            List.of(new RoundShape(Double.POSITIVE_INFINITY), new Dot()),
            new Boxed<>(Optional.empty()),
            Map.of("all", List.of(1, 5_000_000_000L, 0.5, "<é>")));

    assertThat(Json.write(sample)).isEqualTo(TEXT);
    assertThat(Json.read(TEXT, Sample.class)).isEqualTo(sample);
  }

  @Test
  void aTagMayComeLast() {
    assertThat(Json.read("{\"radius\":2,\"is\":\"round\"}", Shape.class))
        .isEqualTo(new RoundShape(2));
  }

  @Test
  void onlyARecordThatAsksForItShowsWhatIsAbsent() {
    assertThat(Json.write(new Shown(Optional.empty()))).isEqualTo("{\"name\":null}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "count":3, | ''                       | lacks its count
          "count":3  | "count":3.5              | '3.5'
          "count":3  | "count":4000000000       | '4000000000'
          "count":3  | "count":null             | count
          "count":3  | "count":3,"other":1      | no field other
          "on":true  | "on":"perhaps"           | 'perhaps'
          "on":true  | "on":true,"pause":"soon" | 'soon'
          monday     | someday                  | 'someday'
          "is":"dot" | "is":"square"            | square
          "boxed":{} | "boxed":[]               | boxed
          ]}}        | ]}} 1                    | column
          """)
  void whatWouldBeMisreadIsRefused(String sound, String damaged, String message) {
    assertThatThrownBy(() -> Json.read(TEXT.replace(sound, damaged), Sample.class))
        .isInstanceOf(JsonParseException.class)
        .hasMessageContaining(message);
  }
}
