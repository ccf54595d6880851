package dev.freshet.sandbox.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.GcRule;
import com.google.bigtable.admin.v2.Table;
import com.google.bigtable.admin.v2.Type;
import com.google.common.io.Closer;
import com.google.protobuf.ByteString;
import dev.freshet.columns.Columns;
import dev.freshet.pipeline.change.Change;
import dev.freshet.pipeline.change.ChangeCoder;
import dev.freshet.pipeline.format.ChangeJsonReader;
import dev.freshet.pipeline.rows.SourceTable;
import dev.freshet.pipeline.secret.Secret;
import dev.freshet.pipeline.sink.ChangeSink;
import dev.freshet.sandbox.bigquery.BigQuery;
import dev.freshet.sandbox.bigquery.BigQueryFront;
import dev.freshet.sandbox.bigtable.TableName;
import dev.freshet.sandbox.bigtable.front.BigtableFront;
import dev.freshet.sandbox.secrets.SecretManager;
import dev.freshet.sandbox.transport.CallInterceptor;
import dev.freshet.sandbox.transport.CallLog;
import dev.freshet.sandbox.transport.Grpc;
import dev.freshet.sandbox.transport.Json;
import dev.freshet.sandbox.transport.Loopback;
import io.grpc.Server;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory;
import org.apache.beam.sdk.extensions.gcp.options.GcpOptions;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryIO;
import org.apache.beam.sdk.io.gcp.bigquery.BigQueryOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * The sandbox's Bigtable, BigQuery and Secret Manager on loopback, for pipelines that run in the
 * test's JVM.
 */
final class Workbench implements Closeable {
  static final String DATASET = "projects/demo-project/datasets/shop";

  final BigtableFront front;
  final BigQuery bigQuery;
  final SecretManager secrets = new SecretManager();
  final Path dir;
  private final Closer resources = Closer.create();
  private final BigQueryFront bigQueryFront;
  private final String bigtableHost;
  private final String secretsHost;
  private int tables;

  Workbench(InstantSource clock, Path dir) throws IOException {
    this.dir = dir;
    front = BigtableFront.start(clock, dir);
    resources.register(front::close);
    front.bigtable().createInstance("demo-project", "shop");
    bigtableHost = front.listen(CallLog.Recorder.NOBODY).address();
    bigQuery = new BigQuery(clock);
    bigQuery.createDataset(DATASET);
    bigQueryFront =
        resources.register(new BigQueryFront(bigQuery, clock, CallLog.Recorder.NOBODY, dir));
    Map<String, String> trust = bigQueryFront.certificate().trustProperties();
    trust.forEach(System::setProperty);
    resources.register(() -> trust.keySet().forEach(System::clearProperty));
    Server server =
        Grpc.server(1 << 20)
            .addService(secrets)
            .intercept(new CallInterceptor((method, resource) -> {}))
            .build()
            .start();
    resources.register(server::shutdownNow);
    secretsHost = Loopback.address(server.getPort());
  }

  /** A streamed table whose family d keeps one version, and whose family sum adds. */
  TableName newTable() {
    TableName name = new TableName("demo-project", "shop", "t" + tables++);
    ColumnFamily.Builder sum = ColumnFamily.newBuilder();
    sum.getValueTypeBuilder()
        .getAggregateTypeBuilder()
        .setSum(Type.Aggregate.Sum.getDefaultInstance())
        .getInputTypeBuilder()
        .getInt64TypeBuilder()
        .getEncodingBuilder()
        .getBigEndianBytesBuilder();
    ColumnFamily.Builder brief = ColumnFamily.newBuilder();
    brief.getGcRuleBuilder().getMaxAgeBuilder().setSeconds(2);
    Table.Builder schema =
        Table.newBuilder()
            .putColumnFamilies(
                "d",
                ColumnFamily.newBuilder()
                    .setGcRule(GcRule.newBuilder().setMaxNumVersions(1))
                    .build())
            .putColumnFamilies("d.2", brief.build())
            .putColumnFamilies("sum", sum.build())
            .putColumnFamilies("private", ColumnFamily.getDefaultInstance());
    schema.getChangeStreamConfigBuilder();
    front.bigtable().createTable(name, schema.build());
    front.bigtable().stream(name).enable(Duration.ofDays(1));
    return name;
  }

  SourceTable source(TableName table) {
    return new SourceTable(
        table.project(), table.instance(), table.table(), "default", bigtableHost);
  }

  Secret secret(String name, String value) {
    return new Secret(
        secrets.add("projects/demo-project/secrets/" + name, ByteString.copyFromUtf8(value)),
        secretsHost);
  }

  String deadLetters() {
    return dir.resolve("letters") + "/";
  }

  static List<Change> letters(Path folder) throws IOException {
    List<Change> letters = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.readAllLines(file)
            .forEach(
                line ->
                    letters.add(
                        ChangeJsonReader.read(Json.parse(line.getBytes(UTF_8)).get("message"))));
      }
    }
    return letters;
  }

  void run(Consumer<Pipeline> steps) {
    // On Dataflow no two jobs share a JVM, and so Beam's caches of schemas and converters.
    ReflectionSupport.invokeMethod(
        ReflectionSupport.findMethod(BigQueryIO.class, "clearStaticCaches").orElseThrow(), null);
    PipelineOptions options = PipelineOptionsFactory.create();
    options.setRunner(DirectRunner.class);
    options.as(DirectOptions.class).setEnforceImmutability(false);
    options.as(GcpOptions.class).setProject("demo-project");
    options.as(GcpOptions.class).setCredentialFactoryClass(NoopCredentialFactory.class);
    options.as(BigQueryOptions.class).setBigQueryEndpoint(bigQueryFront.endpoint());
    Pipeline pipeline = Pipeline.create(options);
    steps.accept(pipeline);
    pipeline.run().waitUntilFinish();
  }

  void send(List<Change> changes, ChangeSink sink) {
    run(pipeline -> pipeline.apply(Create.of(changes).withCoder(ChangeCoder.of())).apply(sink));
  }

  /** From JSON in single quotes. */
  static Columns columns(String json) {
    try {
      return Columns.parse(json.replace('\'', '"'), null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
