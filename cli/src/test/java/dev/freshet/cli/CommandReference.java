package dev.freshet.cli;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the reference part of the page on commands from the commands' own help. */
final class CommandReference {
  private CommandReference() {}

  static Stream<CommandSpec> commands(CommandLine parent) {
    return parent.getSubcommands().values().stream()
        .flatMap(command -> Stream.concat(Stream.of(command.getCommandSpec()), commands(command)));
  }

  static List<String> examples(CommandSpec command) {
    return Pattern.compile("freshet [^\n)>]*")
        .matcher(String.format(String.join("%n", command.usageMessage().footer())))
        .results()
        .map(match -> match.group().strip())
        .toList();
  }

  static String render() {
    List<CommandSpec> commands = commands(Freshet.whole()).toList();
    Map<String, List<String>> shared = new LinkedHashMap<>();
    StringBuilder sections = new StringBuilder();
    for (CommandSpec command : commands) {
      String name = command.qualifiedName().replace("freshet ", "");
      sections.append(
          "\n### %s\n\n%s\n\n```sh\n%s\n```\n"
              .formatted(
                  name,
                  Stream.concat(
                          Stream.of(command.usageMessage().header()),
                          Stream.of(command.usageMessage().description()))
                      .collect(Collectors.joining(" ")),
                  String.join("\n", examples(command))));
      List<String> own = new ArrayList<>();
      for (ArgSpec argument : command.args()) {
        if (argument.userObject() instanceof Member field
            && field.getDeclaringClass().getName().startsWith("dev.freshet")) {
          if (argument.isOption()
              && Modifier.isAbstract(field.getDeclaringClass().getModifiers())) {
            shared.computeIfAbsent(row(argument), unused -> new ArrayList<>()).add(name);
          } else {
            own.add(row(argument));
          }
        }
      }
      // The example shows these.
      own.removeAll(List.of("| `NAME` | The pipeline. |", "| `FILE` | The spec. |"));
      if (!own.isEmpty()) {
        sections
            .append("\n| Argument | Meaning |\n|---|---|\n")
            .append(String.join("\n", own))
            .append('\n');
      }
    }
    Map<List<String>, List<String>> groups = new LinkedHashMap<>();
    shared.forEach(
        (row, names) -> groups.computeIfAbsent(names, unused -> new ArrayList<>()).add(row));
    StringBuilder text =
        new StringBuilder(
            "This is the commands' own help. `orders` stands for your pipeline's name.\n");
    text.append(sections).append("\n### Shared options\n");
    groups.forEach(
        (names, rows) ->
            text.append(
                "\nFor %s:\n\n| Option | Meaning |\n|---|---|\n%s\n"
                    .formatted(
                        names.size() == commands.size()
                            ? "every command"
                            : "`" + String.join("`, `", names) + "`",
                        String.join("\n", rows))));
    return text.toString();
  }

  private static String row(ArgSpec argument) {
    String label =
        argument instanceof OptionSpec option
            ? option.longestName() + (option.arity().max() == 0 ? "" : " " + option.paramLabel())
            : argument.paramLabel();
    return "| `%s` | %s%s |"
        .formatted(
            label.replace("|", "\\|"),
            argument.isOption() && argument.required() ? "Required. " : "",
            String.join(" ", argument.description()));
  }
}
