package dev.freshet.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.api.input.InvalidInputException;
import dev.freshet.api.spec.Deployment;
import dev.freshet.cli.shell.Console;
import dev.freshet.cli.shell.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * A command that works on a deployment, which it finds in {@value Deployment#VARIABLE} unless a
 * flag gives another.
 */
public abstract class DeploymentCommand extends Subcommand {
  @Option(
      names = "--deployment",
      paramLabel = "FILE",
      description = "The deployment's JSON (default: $FRESHET_DEPLOYMENT).")
  private @Nullable Path file;

  @Option(
      names = "--terraform",
      paramLabel = "DIR",
      description = "Take it from the Terraform output 'deployment' there.")
  private @Nullable Path terraform;

  /** For a command that can do without one. */
  protected static Deployment deploymentIfAny(Console console) {
    return console
        .shell()
        .variable(Deployment.VARIABLE)
        .map(Deployment::parse)
        .orElse(Deployment.NONE);
  }

  @Override
  Shell prepare(Shell shell) throws IOException, InterruptedException {
    if (file != null && terraform != null) {
      throw Failure.ofInput("Give --deployment or --terraform, not both.");
    }
    if (file != null) {
      return using(
          shell, file.toString(), InputFile.read(file, Files::readString).replace("\uFEFF", ""));
    }
    if (terraform != null) {
      return using(shell, "The output of Terraform", output(terraform));
    }
    return shell
        .variable(Deployment.VARIABLE)
        .map(json -> using(shell, Deployment.VARIABLE, json))
        .orElse(shell);
  }

  boolean isNamedByFlag() {
    return file != null || terraform != null;
  }

  static Shell using(Shell shell, String origin, String json) {
    try {
      Deployment.parse(json);
    } catch (InvalidInputException e) {
      throw Failure.ofInput(origin + " does not describe a deployment: " + e.getMessage());
    }
    return shell.with(Deployment.VARIABLE, json);
  }

  private static String output(Path dir) throws IOException, InterruptedException {
    Process process;
    try {
      process =
          new ProcessBuilder(
                  "terraform", "-chdir=" + dir, "output", "-no-color", "-raw", "deployment")
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    } catch (IOException e) {
      throw Failure.ofInput(
          "--terraform needs the terraform command on the PATH: " + e.getMessage());
    }
    process.getOutputStream().close();
    String json = new String(process.getInputStream().readAllBytes(), UTF_8);
    // With no outputs at all, Terraform prints a warning and succeeds.
    if (process.waitFor() != 0 || !json.startsWith("{")) {
      throw Failure.ofInput(
          "Terraform has no output named deployment in %s. Add output \"deployment\" { value = module.freshet.deployment } there, and apply."
              .formatted(dir));
    }
    return json;
  }
}
