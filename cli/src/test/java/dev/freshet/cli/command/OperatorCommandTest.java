package dev.freshet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.api.spec.Deployment;
import dev.freshet.api.spec.Limits;
import dev.freshet.cli.Run;
import dev.freshet.cli.shell.Shell;
import dev.freshet.cli.views.ListCommand;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperatorCommandTest {
  @Test
  void knowingOnlyWhereTheOperatorIsLeavesEveryLimitToIt() throws Exception {
    Map<String, String> environment =
        Map.of(
            "FRESHET_PROJECT",
            "demo-project",
            "FRESHET_REGION",
            "us-central1",
            "FRESHET_INSTANCE",
            "shop");
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    OperatorCommand command = new ListCommand();

    Shell shell =
        command.prepare(
            new Shell(environment, InputStream.nullInputStream(), nowhere, nowhere, false));

    Limits limits = Deployment.parse(shell.variable(Deployment.VARIABLE).orElseThrow()).limits();
    assertThat(limits.allowsExperiment("use_network_tags=ssh")).isTrue();
    assertThat(limits).isEqualTo(Deployment.NONE.limits());
  }

  @Test
  void aDeploymentFileThatCannotBeReadIsBadInputAndIsNamed(@TempDir Path dir) throws Exception {
    Path utf16 = Files.writeString(dir.resolve("deployment.json"), "{}", StandardCharsets.UTF_16);
    for (Path file : List.of(utf16, dir, dir.resolve("absent.json"))) {
      Run run = Run.of("list", "--deployment", file.toString());
      assertThat(run.exitStatus()).isEqualTo(Subcommand.BAD_INPUT);
      assertThat(run.err()).startsWith(file + ": ");
    }
  }
}
