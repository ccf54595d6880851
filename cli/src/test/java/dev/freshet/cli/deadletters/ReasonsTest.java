package dev.freshet.cli.deadletters;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.freshet.google.Folder;
import dev.freshet.google.GoogleCloud;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.simulation.wired.WiredSimulation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReasonsTest {
  private static final String FOLDER = "gs://" + DemoProject.WORK_BUCKET + "/letters/";

  @TempDir Path dir;

  @Test
  void eachReasonIsGivenOnceAndSafelyAndWhatIsNoLetterIsPassedOver() throws IOException {
    try (WiredSimulation sim = new WiredSimulation(dir, Duration.ofHours(1));
        GoogleCloud google = GoogleCloud.from(sim.environment())) {
      Map.of(
              "a",
                  "{\"error_message\":\"Too large.\",\"message\":{}}\n"
                      + "{\"error_message\":\"Later.\"}",
              "b", "{\"error_message\":\"Too large.\"}",
              "c", "{\"error_message\":\"Not\\u001b\\ntext.\"}",
              "d", "no JSON",
              "gone", "{\"error_message\":\"Replayed meanwhile.\"}")
          .forEach(
              (name, text) ->
                  sim.services().storage().put(FOLDER + name, ByteString.copyFromUtf8(text)));
      Folder folder = new Folder(google.clients(), FOLDER);
      List<Folder.File> files = folder.list();
      folder.delete(FOLDER + "gone");

      assertThat(Reasons.of(google.clients(), files))
          .containsExactlyInAnyOrder("Too large.", "Not text.");
    }
  }
}
