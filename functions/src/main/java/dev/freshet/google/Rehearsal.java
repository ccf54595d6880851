package dev.freshet.google;

import com.google.api.Metric;
import com.google.api.MonitoredResource;
import com.google.bigtable.admin.v2.BigtableTableAdminGrpc;
import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.Table;
import com.google.bigtable.v2.BigtableGrpc;
import com.google.monitoring.v3.MetricServiceGrpc;
import com.google.monitoring.v3.TimeSeries;
import com.google.pubsub.v1.PublisherGrpc;
import com.google.pubsub.v1.PubsubMessage;

/** Each method loads what the first call of one kind would wait for, and makes no call. */
public final class Rehearsal {
  private Rehearsal() {}

  public static void rows() {
    BigtableGrpc.getReadRowsMethod();
    Rows.under("");
    Rows.holding("", "");
    BigtableGrpc.getCheckAndMutateRowMethod();
    Rows.set("", "", 0, "");
  }

  /** A message's first map has protobuf build the descriptors of its whole API. */
  public static void tables() {
    BigtableTableAdminGrpc.getGetTableMethod();
    var unused = Table.newBuilder().putColumnFamilies("", ColumnFamily.getDefaultInstance());
  }

  public static void events() {
    PublisherGrpc.getPublishMethod();
    var unused = PubsubMessage.newBuilder().putAttributes("", "").build();
    BigtableGrpc.getMutateRowsMethod();
  }

  public static void metrics() {
    MetricServiceGrpc.getListTimeSeriesMethod();
    var unused =
        TimeSeries.newBuilder()
            .setMetric(Metric.newBuilder().putLabels("", ""))
            .setResource(MonitoredResource.newBuilder().putLabels("", ""));
  }

  /** On Google Cloud this also fetches the access token that all calls share. */
  public static void jobs(Clients clients) {
    DataflowModel.prepare();
    Calls.call(
        () ->
            clients
                .dataflow()
                .projects()
                .locations()
                .jobs()
                .get("p", "r", "j")
                .buildHttpRequest()
                .getUrl()
                .toURL()
                .openConnection());
  }
}
