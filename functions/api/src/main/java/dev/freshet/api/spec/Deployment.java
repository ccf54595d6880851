package dev.freshet.api.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.api.input.Document;
import dev.freshet.api.input.Fields;
import dev.freshet.api.input.InvalidInputException;
import dev.freshet.api.input.Problem;
import java.util.Map;
import java.util.Optional;

/**
 * One installation of Freshet, as the JSON in {@value #VARIABLE} describes it.
 *
 * @param name labels this deployment's jobs, so that two deployments can share a project
 * @param template the path of Freshet's own template spec
 * @param templateCopies the folder of the copies of template specs that jobs are launched from
 * @param specFiles the {@code gs://} prefix under which a spec file is a request to deploy it
 * @param deadLetters the folder under which each pipeline has its dead letters
 * @param defaults a partial spec that lies under every pipeline's
 */
public record Deployment(
    String name,
    String project,
    String region,
    State state,
    Topics topics,
    String template,
    String templateCopies,
    Optional<String> specFiles,
    Optional<String> deadLetters,
    WorkerSettings workers,
    Limits limits,
    JsonNode defaults) {

  public static final String VARIABLE = "FRESHET_DEPLOYMENT";

  /**
   * For checking a spec with no deployment at hand: what a deployment would fill in stays empty.
   */
  public static final Deployment NONE =
      new Deployment(
          "",
          "",
          "",
          new State("", "", ""),
          new Topics("", ""),
          "",
          "",
          Optional.empty(),
          Optional.empty(),
          WorkerSettings.NONE,
          Limits.NONE,
          MissingNode.getInstance());

  public record State(String instance, String table, String appProfile) {}

  public record Topics(String requests, String events) {}

  public static Deployment parse(String json) {
    return Document.json(json.getBytes(UTF_8)).read(Deployment::read);
  }

  /**
   * Reads a spec over the defaults. A bad default refuses new specs, and stops no pipeline that
   * runs.
   */
  public Spec readSpec(Fields fields) {
    if (!defaults.isEmpty()) {
      checkDefaults();
    }
    Spec spec = Spec.read(fields.withDefaults(defaults), this);
    SecretUse.in(spec).forEach(use -> use.check(limits, fields));
    return spec;
  }

  /**
   * Where a pipeline's job keeps what its sink refuses. With no setting, beside its temporary
   * files.
   */
  public Optional<String> deadLettersOf(Spec spec) {
    return spec.sink()
        .flatMap(Sink::destination)
        .flatMap(
            unused ->
                deadLetters.or(
                    () ->
                        workers
                            .tempLocation()
                            .map(temp -> temp.replaceFirst("/?$", "/dead-letters/"))))
        .map(folder -> folder + spec.name() + "/");
  }

  /** Where the job that an operation launched to verify a copy leaves its report. */
  public Optional<String> reportOf(Spec spec, String operation) {
    return deadLettersOf(spec).map(folder -> folder + "verified/" + operation + ".json");
  }

  /** The folder of the copies of this deployment's records, in the bucket of the templates'. */
  public String recordCopies() {
    return templateCopies.replaceFirst("^(gs://[^/]+/).*", "$1record-copies/") + name + "/";
  }

  private static Deployment read(Fields fields) {
    Fields state = fields.object("state");
    Fields topics = fields.object("topics");
    String template = fields.required("template", Names.STORAGE_PATH);
    return new Deployment(
        fields.get("name", Names.PIPELINE, "freshet"),
        fields.required("project", Names.PROJECT),
        fields.required("region", Names.REGION),
        new State(
            state.required("instance", Names.INSTANCE),
            state.get("table", Names.TABLE, "freshet-state"),
            state.get("appProfile", Names.APP_PROFILE, "freshet-metadata")),
        new Topics(
            topics.get("requests", Names.TOPIC, "freshet-requests"),
            topics.get("events", Names.TOPIC, "freshet-events")),
        template,
        // Beside the template, and never with the temporary files, which workers can overwrite.
        fields.get(
            "templateCopies",
            Names.STORAGE_FOLDER,
            template.replaceFirst("^(gs://[^/]+/).*", "$1template-copies/")),
        fields.optional("specFiles", Names.STORAGE_PATH),
        fields.optional("deadLetters", Names.STORAGE_FOLDER),
        WorkerSettings.read(fields.object("workers")),
        Limits.read(fields.object("limits")),
        fields.raw("defaults"));
  }

  // Read as a spec of their own, so that a misspelt default is refused here and not passed over.
  private void checkDefaults() {
    JsonNode smallest =
        Document.of(Map.of("name", "a", "source", Map.of("instance", "a", "table", "a"))).root();
    ObjectNode fields = defaults.deepCopy();
    fields.putObject("sink").put("type", "log");
    try {
      Document.of(fields).read(given -> Spec.read(given.withDefaults(smallest), this));
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          e.problems().stream()
              .map(p -> Problem.at("defaults." + p.field(), p.message()))
              .toList());
    }
  }
}
