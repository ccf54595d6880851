package dev.freshet.sandbox.bigquery;

import static dev.freshet.sandbox.rpc.ServiceException.invalid;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.cloud.bigquery.storage.v1.TableFieldSchema;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.ByteString;
import dev.freshet.sandbox.rpc.ServiceException;
import dev.freshet.sandbox.transport.Grpc;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The Storage Write API's default stream, which is the only one that takes upserts. */
final class WriteService extends BigQueryWriteGrpc.BigQueryWriteImplBase {
  private static final int LARGEST_REQUEST = 10 << 20;

  private static final Map<String, String> TYPES =
      Map.of("INTEGER", "INT64", "FLOAT", "DOUBLE", "BOOLEAN", "BOOL", "RECORD", "STRUCT");

  private final BigQuery bigQuery;
  private final InstantSource clock;

  WriteService(BigQuery bigQuery, InstantSource clock) {
    this.bigQuery = bigQuery;
    this.clock = clock;
  }

  @Override
  public void getWriteStream(GetWriteStreamRequest request, StreamObserver<WriteStream> client) {
    WriteStream.Builder stream =
        WriteStream.newBuilder()
            .setName(request.getName())
            .setType(WriteStream.Type.COMMITTED)
            .setLocation(BigQuery.LOCATION);
    stream
        .getTableSchemaBuilder()
        .addAllFields(schemaOf(bigQuery.columns(tableOf(request.getName()))));
    Grpc.reply(client, stream.build());
  }

  @Override
  public StreamObserver<AppendRowsRequest> appendRows(StreamObserver<AppendRowsResponse> client) {
    return new StreamObserver<>() {
      // Only a connection's first request has to name these.
      private String stream = "";
      private Optional<ProtoRows> rows = Optional.empty();
      private boolean closed;

      @Override
      public void onNext(AppendRowsRequest request) {
        if (closed) {
          return;
        }
        try {
          stream = request.getWriteStream().isEmpty() ? stream : request.getWriteStream();
          if (request.getProtoRows().hasWriterSchema()) {
            rows =
                Optional.of(
                    ProtoRows.of(request.getProtoRows().getWriterSchema().getProtoDescriptor()));
          }
          client.onNext(
              append(
                      tableOf(stream),
                      rows.orElseThrow(() -> invalid("The writer schema is missing")),
                      request)
                  .setWriteStream(stream)
                  .build());
        } catch (ServiceException e) {
          closed = true;
          client.onError(Grpc.status(e).asException());
        }
      }

      @Override
      public void onError(Throwable hungUp) {}

      @Override
      public void onCompleted() {
        if (!closed) {
          client.onCompleted();
        }
      }
    };
  }

  /** One bad row has its whole request refused, and each bad one is named. */
  private AppendRowsResponse.Builder append(
      String table, ProtoRows reader, AppendRowsRequest request) {
    if (request.getSerializedSize() > LARGEST_REQUEST) {
      throw invalid("MessageSize is too large.");
    }

    List<Column> columns = bigQuery.columns(table);
    reader.requireFit(columns);
    AppendRowsResponse.Builder response = AppendRowsResponse.newBuilder();
    List<Table.Write> writes = new ArrayList<>();
    List<ByteString> rows = request.getProtoRows().getRows().getSerializedRowsList();
    Optional<ServiceException> ofEachRow =
        bigQuery
            .refusals()
            .of(table)
            .filter(refusal -> refusal.code() == ServiceException.Code.INVALID_ARGUMENT);
    int mostErrors = bigQuery.mostRowErrors();
    for (int i = 0; i < rows.size() && response.getRowErrorsCount() < mostErrors; i++) {
      try {
        if (ofEachRow.isPresent()) {
          throw ofEachRow.get();
        }
        writes.add(reader.read(rows.get(i), columns, clock.instant()));
      } catch (ServiceException e) {
        response
            .addRowErrorsBuilder()
            .setIndex(i)
            .setCode(RowError.RowErrorCode.FIELDS_ERROR)
            .setMessage(String.valueOf(e.getMessage()));
      }
    }
    if (response.getRowErrorsCount() > 0) {
      response
          .getErrorBuilder()
          .setCode(Status.Code.INVALID_ARGUMENT.value())
          .setMessage("Errors found while processing rows.");
    } else {
      bigQuery.append(table, writes);
      response.getAppendResultBuilder();
    }
    return response;
  }

  private static String tableOf(String stream) {
    if (!stream.endsWith("/_default")) {
      throw ServiceException.unimplemented("The sandbox has only the default stream");
    }
    return stream.replaceFirst("(/streams)?/_default$", "");
  }

  private static List<TableFieldSchema> schemaOf(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                TableFieldSchema.newBuilder()
                    .setName(column.name())
                    .setType(
                        TableFieldSchema.Type.valueOf(
                            TYPES.getOrDefault(column.type(), column.type())))
                    .setMode(TableFieldSchema.Mode.valueOf(column.mode()))
                    .addAllFields(schemaOf(column.fields()))
                    .build())
        .toList();
  }
}
