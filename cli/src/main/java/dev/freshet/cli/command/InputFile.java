package dev.freshet.cli.command;

import dev.freshet.api.input.Document;
import dev.freshet.api.input.InvalidInputException;
import dev.freshet.api.input.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Reports what is wrong with a user's file as bad input, by file and line. */
public final class InputFile {
  private static final int MOST_SHOWN = 50;

  public interface Reader<T> {
    T read(Path file) throws IOException;
  }

  private InputFile() {}

  public static <T> T read(Path file, Reader<T> reader) {
    try {
      return reader.read(file);
    } catch (InvalidInputException e) {
      throw Failure.ofInput(describe(file, e.problems()));
    } catch (NoSuchFileException e) {
      throw Failure.ofInput(file + ": no such file");
    } catch (IOException e) {
      throw Failure.ofInput(file + ": cannot be read (" + e.getMessage() + ")");
    }
  }

  /**
   * As JSON if its name says so, and else as YAML. Of a file that is too long, only enough is read
   * to tell.
   */
  public static Document document(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(Document.MAX_BYTES + 1);
      return file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
          ? Document.json(bytes)
          : Document.yaml(bytes);
    }
  }

  private static String describe(Path file, List<Problem> problems) {
    int more = problems.size() - MOST_SHOWN;
    return problems.stream()
        .limit(MOST_SHOWN)
        .map(
            problem ->
                file + (problem.line() > 0 ? ":" + problem.line() : "") + ": " + problem.describe())
        .collect(Collectors.joining("\n", "", more > 0 ? "\nand " + more + " more" : ""));
  }
}
