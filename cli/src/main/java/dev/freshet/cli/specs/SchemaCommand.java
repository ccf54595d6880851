package dev.freshet.cli.specs;

import com.google.gson.JsonObject;
import dev.freshet.cli.Console;
import dev.freshet.cli.Subcommand;
import dev.freshet.input.Json;
import dev.freshet.spec.SpecSchema;
import picocli.CommandLine.Command;

@Command(
    name = "schema",
    header = "Print the spec's JSON Schema, for completion in an editor.",
    footer = "%nExample: freshet schema > freshet.schema.json")
public final class SchemaCommand extends Subcommand {
  @Override
  protected int run(Console console) {
    JsonObject schema = SpecSchema.json();
    console.result(schema, () -> Json.pretty(schema));
    return SUCCESS;
  }
}
