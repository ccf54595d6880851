package dev.freshet.sandbox.transport;

import com.google.bigtable.admin.v2.UpdateTableRequest;
import com.google.protobuf.Message;
import dev.freshet.sandbox.rpc.ServiceException;
import io.grpc.Context;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * Reports each gRPC call, and gives the services' refusals their gRPC status.
 *
 * @param beforeAnswer gets the method's full name and the resource, and may refuse the call by
 *     throwing
 */
public record CallInterceptor(BiConsumer<String, String> beforeAnswer)
    implements ServerInterceptor {
  private static final List<String> RESOURCE_FIELDS =
      List.of("table_name", "name", "parent", "topic", "subscription");

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(
        next.startCall(call, headers)) {
      private String resource = "";

      @Override
      public void onMessage(Q request) {
        if (resource.isEmpty()) {
          resource = resourceOf((Message) request);
        }
        super.onMessage(request);
      }

      @Override
      public void onHalfClose() {
        try {
          beforeAnswer.accept(call.getMethodDescriptor().getFullMethodName(), resource);
          // A client that hangs up must not cancel a write between the emulator and the change log.
          Context.current().fork().run(super::onHalfClose);
        } catch (ServiceException | StatusRuntimeException e) {
          call.close(Grpc.status(e), new Metadata());
        }
      }
    };
  }

  private static String resourceOf(Message request) {
    if (request instanceof UpdateTableRequest update) {
      return update.getTable().getName();
    }
    return RESOURCE_FIELDS.stream()
        .map(request.getDescriptorForType()::findFieldByName)
        .filter(Objects::nonNull)
        .map(field -> request.getField(field).toString())
        .findFirst()
        .orElse("");
  }
}
