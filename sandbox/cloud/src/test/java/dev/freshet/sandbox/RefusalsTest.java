package dev.freshet.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.gax.rpc.ApiException;
import com.google.cloud.pubsub.v1.TopicAdminClient;
import com.google.cloud.pubsub.v1.TopicAdminSettings;
import com.google.pubsub.v1.PubsubMessage;
import dev.freshet.sandbox.project.DemoProject;
import dev.freshet.sandbox.rpc.Refusals;
import dev.freshet.sandbox.rpc.ServiceException.Code;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RefusalsTest extends ServedCloud {
  private static final String TOPIC = DemoProject.topic(DemoProject.ORDERS_CHANGES);

  @ParameterizedTest
  @EnumSource(names = {"PERMISSION_DENIED", "INVALID_ARGUMENT"})
  void aTopicRefusesUntilTheRuleEndsAndOthersDoNot(Code code) throws IOException {
    List<PubsubMessage> one = List.of(PubsubMessage.newBuilder().putAttributes("k", "v").build());
    Runnable end = services.pubSub().refusals().add(TOPIC::equals, code, "Not now.");
    try (TopicAdminClient client =
        TopicAdminClient.create(local(TopicAdminSettings.newBuilder()).build())) {
      assertThatThrownBy(() -> client.publish(TOPIC, one))
          .isInstanceOfSatisfying(
              ApiException.class,
              e -> assertThat(e.getStatusCode().getCode().name()).isEqualTo(code.name()));
      client.publish(DemoProject.topic(DemoProject.EVENTS), one);
      end.run();
      client.publish(TOPIC, one);
    }
    assertThat(services.pubSub().backlog(DemoProject.subscription(DemoProject.ORDERS_CHANGES)))
        .isOne();
  }

  @Test
  void oneCallerIsRefusedOneCall() throws Exception {
    Refusals refusals = new Refusals();
    refusals.add("dataflow/jobs.list"::equals, Code.PERMISSION_DENIED, "Not you.");
    String jobs = "/v1b3/projects/demo-project/locations/us-central1/jobs";
    try (Endpoints limited = new Endpoints(services, calls.of("limited").refusing(refusals))) {
      assertThat(status(limited, jobs)).isEqualTo(403);
      assertThat(status(limited, "/v1/" + TOPIC)).isEqualTo(200);
      assertThat(status(endpoints, jobs)).isEqualTo(200);
    }
  }

  private static int status(Endpoints caller, String path) throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create(caller.restUrl() + path)).build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
