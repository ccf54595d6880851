package dev.freshet.sandbox.project;

import dev.freshet.sandbox.dataflow.Location;

/** The names in the project that every sandbox starts with. */
public final class DemoProject {
  public static final String PROJECT = "demo-project";
  public static final String REGION = "us-central1";
  public static final Location LOCATION = new Location(PROJECT, REGION);

  public static final String INSTANCE = "shop";
  public static final String ORDERS_TABLE = "orders";
  public static final String STATE_TABLE = "freshet-state";
  public static final String METADATA_TABLE = "__change_stream_md_table";
  public static final String READ_PROFILE = "freshet-read";
  public static final String METADATA_PROFILE = "freshet-metadata";

  public static final String REQUESTS = "freshet-requests";
  public static final String ALERTS = "freshet-alerts";
  public static final String TICKS = "freshet-ticks";
  public static final String EVENTS = "freshet-events";
  public static final String DEAD_LETTERS = "freshet-dead-letters";
  public static final String ORDERS_CHANGES = "orders-changes";

  public static final String DATASET = "projects/demo-project/datasets/shop";
  public static final String CHANGES_BUCKET = "demo-project-changes";
  public static final String WORK_BUCKET = "demo-project-freshet-work";

  public static final String TEMPLATE = "gs://demo-project-freshet/templates/freshet.json";

  public static final String SPEC_FILES = "gs://demo-project-freshet/pipelines/";

  /** Another release of the template, to upgrade to. */
  public static final String NEXT_TEMPLATE =
      "gs://demo-project-freshet/templates/freshet-next.json";

  /** A release whose launcher always throws, to roll back from. */
  public static final String BROKEN_TEMPLATE =
      "gs://demo-project-freshet/templates/freshet-broken.json";

  private DemoProject() {}

  public static String topic(String shortName) {
    return "projects/" + PROJECT + "/topics/" + shortName;
  }

  public static String subscription(String shortName) {
    return "projects/" + PROJECT + "/subscriptions/" + shortName;
  }
}
