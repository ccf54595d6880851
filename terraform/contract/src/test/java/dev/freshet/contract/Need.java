package dev.freshet.contract;

import dev.freshet.api.spec.Deployment;
import dev.freshet.api.spec.Spec;
import dev.freshet.sandbox.project.DemoProject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A permission that a member needs. A bucket is named under its project, whose grants reach it. */
public record Need(String member, String permission, String resource) {
  static final String PROJECT = "projects/" + DemoProject.PROJECT;
  static final String SECRET = PROJECT + "/secrets/hash-key";
  static final String REQUESTER = "group:on-call@example.com";

  static String functions() {
    return "serviceAccount:"
        + Plan.function("requests").text("service_config/0/service_account_email");
  }

  static String workers() {
    return "serviceAccount:" + Plan.deployment().workers().serviceAccount().orElseThrow();
  }

  static String object(String path) {
    return path.replace("gs://", PROJECT + "/buckets/");
  }

  /** What the code's own calls need. */
  static List<Need> ofCalls() {
    Deployment deployment = Plan.deployment();
    List<String> sources = deployment.limits().tables();
    List<String> sinks = sinksWith("/topics/");
    List<String> datasets = sinksWith("/datasets/");
    List<String> buckets = sinksWith("gs://").stream().map(Need::object).toList();
    String instance = PROJECT + "/instances/" + deployment.state().instance();
    List<String> state = List.of(instance + "/tables/" + deployment.state().table());
    List<String> metadata =
        List.of(instance + "/tables/" + Plan.at("google_bigtable_table.metadata[0]").text("name"));
    List<String> profiles =
        Plan.all("google_bigtable_app_profile").stream()
            .map(
                profile ->
                    "%s/instances/%s/appProfiles/%s"
                        .formatted(
                            PROJECT, profile.text("instance"), profile.text("app_profile_id")))
            .toList();
    List<Need> needs = new ArrayList<>();
    for (String member : List.of(functions(), workers())) {
      needs.addAll(of(member, sources, Rpc.GET_TABLE, Rpc.PARTITIONS, Rpc.READ_CHANGE_STREAM));
      needs.addAll(of(member, sources, Rpc.READ_ROWS, Rpc.SAMPLE_ROW_KEYS));
      needs.addAll(of(member, metadata, Rpc.GET_TABLE, Rpc.READ_ROWS, Rpc.MUTATE_ROWS));
      needs.addAll(of(member, profiles, Rpc.GET_APP_PROFILE));
    }
    needs.addAll(
        of(
            functions(),
            state,
            Rpc.READ_ROWS,
            Rpc.MUTATE_ROW,
            Rpc.MUTATE_ROWS,
            Rpc.CHECK_AND_MUTATE_ROW));
    needs.addAll(
        of(
            functions(),
            List.of(PROJECT),
            Rpc.LAUNCH,
            Rpc.GET_JOB,
            Rpc.LIST_JOBS,
            Rpc.UPDATE_JOB,
            Rpc.LIST_MESSAGES,
            Rpc.LIST_TIME_SERIES,
            Rpc.CREATE_TIME_SERIES));
    needs.addAll(
        of(functions(), List.of(DemoProject.topic(deployment.topics().events())), Rpc.PUBLISH));
    needs.addAll(of(functions(), sinks, Rpc.GET_TOPIC));
    needs.addAll(of(functions(), List.of(object(deployment.template())), Rpc.GET_OBJECT));
    needs.addAll(
        of(
            functions(),
            List.of(object(deployment.templateCopies())),
            Rpc.GET_OBJECT,
            Rpc.INSERT_OBJECT));
    needs.addAll(
        of(
            functions(),
            List.of(object(deployment.specFiles().orElseThrow())),
            Rpc.GET_OBJECT,
            Rpc.LIST_OBJECTS));
    needs.addAll(
        of(
            functions(),
            List.of(object(deployment.recordCopies())),
            Rpc.GET_OBJECT,
            Rpc.LIST_OBJECTS,
            Rpc.INSERT_OBJECT,
            Rpc.DELETE_OBJECT));
    // Bigtable's client pings and exports metrics on its own. The functions and the command turn
    // both off.
    needs.addAll(of(workers(), List.of(PROJECT), Rpc.CREATE_TIME_SERIES));
    needs.addAll(of(workers(), List.of(instance), Rpc.PING));
    needs.addAll(of(workers(), metadata, Rpc.MUTATE_ROW, Rpc.CHECK_AND_MUTATE_ROW));
    needs.addAll(of(workers(), sinks, Rpc.PUBLISH, Rpc.GET_TOPIC));
    needs.addAll(
        of(workers(), List.of("projects/hub-project"), Rpc.GET_SCHEMA, Rpc.VALIDATE_MESSAGE));
    needs.addAll(
        of(
            workers(),
            datasets,
            Rpc.GET_DATASET,
            Rpc.APPEND_ROWS,
            Rpc.GET_SCHEMA_OF_TABLE,
            Rpc.CREATE_TABLE,
            Rpc.ADD_COLUMNS,
            Rpc.QUERY_TABLE,
            Rpc.DELETE_TABLE));
    needs.addAll(of(workers(), List.of(PROJECT), Rpc.QUERY, Rpc.READ_SESSION));
    needs.addAll(of(workers(), List.of(SECRET, PROJECT + "/secrets/password"), Rpc.ACCESS_SECRET));
    needs.addAll(of(workers(), List.of("projects/hub-project"), Rpc.CONNECT_TO_KAFKA));
    Spec copy = Plan.spec("copy");
    List<String> report = List.of(object(deployment.reportOf(copy, "op-1").orElseThrow()));
    List<String> descriptorSets =
        copy.columns().values().stream()
            .flatMap(column -> column.descriptorSet().stream())
            .map(Need::object)
            .toList();
    needs.addAll(of(workers(), descriptorSets, Rpc.GET_OBJECT));
    needs.addAll(of(workers(), report, Rpc.INSERT_OBJECT));
    needs.addAll(of(functions(), report, Rpc.GET_OBJECT));
    needs.addAll(of(workers(), buckets, Rpc.GET_OBJECT, Rpc.INSERT_OBJECT));
    needs.addAll(
        of(
            workers(),
            List.of(object(deployment.deadLetters().orElseThrow())),
            Rpc.GET_OBJECT,
            Rpc.INSERT_OBJECT,
            Rpc.LIST_OBJECTS));

    needs.addAll(
        of(functions(), List.of(object(deployment.deadLetters().orElseThrow())), Rpc.LIST_OBJECTS));
    needs.addAll(of(REQUESTER, List.of(PROJECT), Rpc.GET_METRICS));
    needs.addAll(of(REQUESTER, descriptorSets, Rpc.GET_OBJECT));
    needs.addAll(
        of(REQUESTER, List.of(DemoProject.topic(deployment.topics().requests())), Rpc.PUBLISH));
    needs.addAll(of(REQUESTER, List.of(state.get(0), metadata.get(0)), Rpc.READ_ROWS));
    needs.addAll(of(REQUESTER, profiles, Rpc.GET_APP_PROFILE));
    needs.addAll(of(REQUESTER, sources, Rpc.GET_TABLE));
    needs.addAll(of(REQUESTER, sinks, Rpc.GET_TOPIC));
    needs.addAll(of(REQUESTER, List.of(object(deployment.template())), Rpc.GET_OBJECT));
    for (String member : List.of(functions(), REQUESTER)) {
      needs.addAll(of(member, datasets, Rpc.GET_DATASET, Rpc.GET_SCHEMA_OF_TABLE));
      needs.addAll(of(member, buckets, Rpc.GET_BUCKET));
    }
    return needs;
  }

  private static List<String> sinksWith(String part) {
    return Plan.deployment().limits().sinks().stream().filter(sink -> sink.contains(part)).toList();
  }

  /** What Google's documentation asks for, to launch, build and deliver. No sandbox shows these. */
  static List<Need> ofPlatform() {
    Deployment deployment = Plan.deployment();
    String staging = object(deployment.workers().stagingLocation().orElseThrow() + "/");
    String subnetwork = deployment.workers().subnetwork().orElseThrow().replaceFirst(".*/v1/", "");
    String region = PROJECT + "/locations/" + deployment.region();
    String builds =
        "serviceAccount:"
            + Plan.function("requests")
                .text("build_config/0/service_account")
                .replaceFirst(".*/", "");
    List<Need> needs =
        new ArrayList<>(
            List.of(
                new Need(functions(), "iam.serviceAccounts.actAs", account(workers())),
                new Need(functions(), "storage.buckets.get", staging),
                // Unconfirmed, but dataflow.admin has these where dataflow.developer has not.
                new Need(functions(), "storage.objects.create", staging),
                new Need(functions(), "storage.objects.get", staging),
                new Need(functions(), "compute.machineTypes.get", PROJECT),
                new Need(
                    agent("dataflow-service-producer-prod"), "compute.instances.create", PROJECT),
                new Need(workers(), "dataflow.workItems.lease", PROJECT),
                new Need(workers(), "storage.objects.delete", staging),
                new Need(workers(), "compute.subnetworks.use", subnetwork),
                new Need(
                    workers(),
                    "artifactregistry.repositories.downloadArtifacts",
                    region
                        + "/repositories/"
                        + Plan.template().path("image").asText().split("/")[2]),
                new Need(builds, "logging.logEntries.create", PROJECT),
                new Need(
                    builds,
                    "storage.objects.get",
                    object("gs://gcf-v2-sources-123456789012-us-central1/a.zip")),
                new Need(
                    builds,
                    "artifactregistry.repositories.uploadArtifacts",
                    region
                        + "/repositories/"
                        + Plan.at("google_artifact_registry_repository.this[\"functions\"]")
                            .text("repository_id")),
                new Need(
                    agent("dataflow-service-producer-prod"), "compute.subnetworks.use", subnetwork),
                new Need(
                    agent("gs-project-accounts"),
                    "pubsub.topics.publish",
                    DemoProject.topic(DemoProject.REQUESTS)),
                new Need(
                    agent("gcp-sa-monitoring-notification"),
                    "pubsub.topics.publish",
                    DemoProject.topic(DemoProject.ALERTS)),
                new Need(
                    agent("gcp-sa-pubsub"),
                    "pubsub.topics.publish",
                    DemoProject.topic(DemoProject.DEAD_LETTERS))));
    for (String topic : List.of("requests", "alerts", "ticks")) {
      Plan.Resource push = Plan.at("google_pubsub_subscription.push[\"" + topic + "\"]");
      String delivery =
          "serviceAccount:" + push.text("push_config/0/oidc_token/0/service_account_email");
      needs.add(
          new Need(
              delivery,
              "run.routes.invoke",
              region + "/services/" + Plan.function(topic).text("name")));
      needs.add(
          new Need(
              agent("gcp-sa-pubsub"), "iam.serviceAccounts.getOpenIdToken", account(delivery)));
      if (!push.values().path("dead_letter_policy").isEmpty()) {
        needs.add(
            new Need(
                agent("gcp-sa-pubsub"),
                "pubsub.subscriptions.consume",
                DemoProject.subscription(push.text("name"))));
      }
    }
    return needs;
  }

  public static List<Need> of(String member, List<String> resources, Rpc... calls) {
    return Stream.of(calls)
        .flatMap(call -> call.permissions().stream())
        .flatMap(
            permission ->
                resources.stream().map(resource -> new Need(member, permission, resource)))
        .toList();
  }

  public static List<Need> unmet(List<Need> needs, List<Grant> grants) {
    return needs.stream()
        .filter(need -> grants.stream().noneMatch(grant -> grant.covers(need)))
        .toList();
  }

  private static String agent(String domain) {
    return "serviceAccount:service-123456789012@" + domain + ".iam.gserviceaccount.com";
  }

  private static String account(String member) {
    return member.replace("serviceAccount:", PROJECT + "/serviceAccounts/");
  }
}
