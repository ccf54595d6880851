package dev.freshet.google;

import com.google.api.client.util.Data;
import com.google.api.services.dataflow.model.Environment;
import com.google.api.services.dataflow.model.FlexTemplateRuntimeEnvironment;
import com.google.api.services.dataflow.model.Job;
import com.google.api.services.dataflow.model.JobMetadata;
import com.google.api.services.dataflow.model.JobMetrics;
import com.google.api.services.dataflow.model.LaunchFlexTemplateParameter;
import com.google.api.services.dataflow.model.LaunchFlexTemplateRequest;
import com.google.api.services.dataflow.model.RuntimeUpdatableParams;
import com.google.api.services.dataflow.model.SdkVersion;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import dev.freshet.api.spec.Bounds;
import dev.freshet.api.spec.WorkerSettings;
import dev.freshet.operator.cloud.JobRef;
import dev.freshet.operator.cloud.JobState;
import dev.freshet.operator.cloud.JobSummary;
import dev.freshet.operator.cloud.LaunchRequest;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts to and from Dataflow's JSON, in which any field may be left out. */
public final class DataflowModel {
  private DataflowModel() {}

  static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }

  static JobSummary summary(String region, Job job) {
    return new JobSummary(
        new JobRef(region, job.getId()),
        JobState.named(job.getCurrentState()),
        time(job.getCreateTime()));
  }

  public static dev.freshet.operator.cloud.Job job(JobRef ref, Job job) {
    Optional<Environment> environment = Optional.ofNullable(job.getEnvironment());
    Map<String, Object> sdk = environment.map(Environment::getSdkPipelineOptions).orElse(Map.of());
    Map<String, String> options = options(sdk);
    return new dev.freshet.operator.cloud.Job(
        ref,
        Strings.nullToEmpty(job.getName()),
        JobState.named(job.getCurrentState()),
        time(job.getCurrentStateTime() == null ? job.getCreateTime() : job.getCurrentStateTime()),
        job.getLabels() == null ? Map.of() : job.getLabels(),
        options,
        defaulted(options.keySet(), sdk),
        orEmpty(environment.map(Environment::getExperiments).orElse(null)),
        Optional.ofNullable(job.getRuntimeUpdatableParams())
            .filter(
                params -> params.getMinNumWorkers() != null && params.getMaxNumWorkers() != null)
            .map(params -> new Bounds(params.getMinNumWorkers(), params.getMaxNumWorkers())),
        Optional.ofNullable(job.getReplacedByJobId()),
        Optional.ofNullable(job.getJobMetadata())
            .map(JobMetadata::getSdkVersion)
            .map(SdkVersion::getVersion));
  }

  /**
   * Each step has the counter twice, as committed and as tentative, and a streaming job may lack
   * either.
   */
  static long counter(JobMetrics all, String name) {
    Map<Boolean, Long> sums =
        orEmpty(all.getMetrics()).stream()
            .filter(
                update ->
                    name.equals(update.getName().getName()) && update.getScalar() instanceof Number)
            .collect(
                Collectors.partitioningBy(
                    update ->
                        Objects.requireNonNullElse(update.getName().getContext(), Map.of())
                            .containsKey("tentative"),
                    Collectors.summingLong(update -> ((Number) update.getScalar()).longValue())));
    return Collections.max(sums.values());
  }

  static Job update(RuntimeUpdatableParams params) {
    return new Job().setRuntimeUpdatableParams(params);
  }

  static Job update(JobState requested) {
    return new Job().setRequestedState("JOB_STATE_" + requested);
  }

  public static LaunchFlexTemplateRequest launch(
      String templatePath, LaunchRequest request, boolean validateOnly) {
    LaunchFlexTemplateParameter launch =
        new LaunchFlexTemplateParameter()
            .setJobName(request.jobName())
            .setContainerSpecGcsPath(templatePath)
            .setParameters(request.parameters())
            .setEnvironment(environment(request));
    request
        .replaces()
        .ifPresent(mappings -> launch.setUpdate(true).setTransformNameMappings(mappings));
    return new LaunchFlexTemplateRequest().setLaunchParameter(launch).setValidateOnly(validateOnly);
  }

  private static FlexTemplateRuntimeEnvironment environment(LaunchRequest request) {
    WorkerSettings settings = request.settings();
    FlexTemplateRuntimeEnvironment environment =
        new FlexTemplateRuntimeEnvironment()
            .setNumWorkers(request.workers())
            .setMaxWorkers(request.maxWorkers())
            .setAutoscalingAlgorithm("AUTOSCALING_ALGORITHM_BASIC")
            .setEnableStreamingEngine(request.streaming())
            .setAdditionalExperiments(request.experiments())
            .setAdditionalUserLabels(request.labels())
            .setAdditionalPipelineOptions(request.pipelineOptions())
            .setIpConfiguration(settings.publicIps() ? "WORKER_IP_PUBLIC" : "WORKER_IP_PRIVATE");
    request.serviceAccount().ifPresent(environment::setServiceAccountEmail);
    request.job().machineType().ifPresent(environment::setMachineType);
    request.job().diskSizeGb().ifPresent(environment::setDiskSizeGb);
    request.job().launcherMachineType().ifPresent(environment::setLauncherMachineType);
    // Dataflow takes only one of the two, and the zone lies in the region.
    request
        .job()
        .zone()
        .ifPresentOrElse(
            environment::setWorkerZone,
            () -> request.job().workerRegion().ifPresent(environment::setWorkerRegion));
    settings.tempLocation().ifPresent(environment::setTempLocation);
    settings.stagingLocation().ifPresent(environment::setStagingLocation);
    settings.network().ifPresent(environment::setNetwork);
    settings.subnetwork().ifPresent(environment::setSubnetwork);
    settings.kmsKey().ifPresent(environment::setKmsKeyName);
    return environment;
  }

  private static Map<String, String> options(Map<String, Object> sdkPipelineOptions) {
    Map<String, String> options = new HashMap<>();
    if (sdkPipelineOptions.get("options") instanceof Map<?, ?> all) {
      all.forEach(
          (name, value) -> {
            if (value != null && !Data.isNull(value)) {
              options.put(
                  String.valueOf(name),
                  value instanceof List<?> items
                      ? Joiner.on(',').skipNulls().join(items)
                      : value.toString());
            }
          });
    }
    return options;
  }

  /** Beam's display data lists only the options that were set. */
  private static Set<String> defaulted(
      Set<String> options, Map<String, Object> sdkPipelineOptions) {
    Set<String> defaulted = new HashSet<>();
    if (sdkPipelineOptions.get("display_data") instanceof List<?> items && !items.isEmpty()) {
      defaulted.addAll(options);
      for (Object item : items) {
        if (item instanceof Map<?, ?> shown && shown.get("key") instanceof String name) {
          defaulted.remove(name);
        }
      }
    }
    return defaulted;
  }

  private static Instant time(@Nullable String text) {
    return text == null ? Instant.EPOCH : Instant.parse(text);
  }
}
