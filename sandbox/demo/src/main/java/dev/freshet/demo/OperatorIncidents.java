package dev.freshet.demo;

import com.google.protobuf.ByteString;
import com.google.pubsub.v1.PubsubMessage;
import dev.freshet.sandbox.Sandbox;
import dev.freshet.sandbox.functions.Trigger;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.sandbox.rpc.ServiceException.Code;
import dev.freshet.sandbox.storage.Storage;
import java.util.List;

/** Incidents of the operator's own functions: what reaches them, and what they may call. */
record OperatorIncidents(Sandbox sandbox, Endings endings) {
  private static final String INVALID_SPEC =
      """
      name: orders
      source: {instance: shop, table: orders}
      sink: {type: pubsub, topic: orders-changes}
      workers: {max: 0}
      """;

  void stopTicks() {
    sandbox.services().scheduler().pause();
    endings.add(sandbox.services().scheduler()::resume);
  }

  void failRequests() {
    endings.hold(on -> sandbox.functions().setFailing(Trigger.REQUEST, on));
  }

  void cutOffDataflow() {
    endings.add(
        sandbox
            .functionRefusals()
            .add(
                call -> call.startsWith("dataflow/"),
                Code.UNAVAILABLE,
                "The service is currently unavailable."));
  }

  void denyReads() {
    deny("monitoring/ListTimeSeries", "monitoring.timeSeries.list");
  }

  void denyUpdates() {
    deny("dataflow/jobs.update", "dataflow.jobs.updateContents");
  }

  /** Writes the file as an apply would, and notifies as its bucket would. */
  void writeInvalidSpec() {
    Storage storage = sandbox.services().storage();
    Storage.StoredObject file =
        storage.put(DemoProject.SPEC_FILES + "orders.yaml", ByteString.copyFromUtf8(INVALID_SPEC));
    endings.add(() -> storage.delete(file.bucket(), file.name()));
    sandbox
        .services()
        .pubSub()
        .publish(
            Trigger.REQUEST.topic(),
            List.of(
                PubsubMessage.newBuilder()
                    .putAttributes("eventType", "OBJECT_FINALIZE")
                    .putAttributes("eventTime", file.created().toString())
                    .putAttributes("bucketId", file.bucket())
                    .putAttributes("objectId", file.name())
                    .putAttributes("objectGeneration", Long.toString(file.generation()))
                    .build()));
  }

  private void deny(String call, String permission) {
    endings.add(
        sandbox
            .functionRefusals()
            .add(
                call::equals,
                Code.PERMISSION_DENIED,
                "Permission '%s' denied on project %s."
                    .formatted(permission, DemoProject.PROJECT)));
  }
}
