package dev.freshet.sandbox.dataflow;

import static dev.freshet.sandbox.rpc.ServiceException.notFound;
import static java.util.Objects.requireNonNull;

import com.google.api.services.dataflow.model.Job;
import com.google.api.services.dataflow.model.ListJobMessagesResponse;
import com.google.api.services.dataflow.model.ListJobsResponse;
import com.google.common.base.Strings;
import dev.freshet.sandbox.rpc.Page;
import dev.freshet.sandbox.rpc.ServiceException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The Dataflow service. Jobs change state by themselves only in {@link #advance}. Thread-safe. */
public final class Dataflow {
  /** Which jobs to list. */
  public enum Filter {
    ALL,
    ACTIVE,
    TERMINATED
  }

  /** How much of a job to show. */
  public enum View {
    SUMMARY,
    DESCRIPTION,
    ALL
  }

  private static final Duration ENDED_JOBS_KEPT = Duration.ofDays(30);
  private static final int MAX_PAGE = 100;

  /** Real ids start with Pacific time, so they do not sort by age. */
  private static final DateTimeFormatter ID_PREFIX =
      DateTimeFormatter.ofPattern("yyyy-MM-dd_HH_mm_ss-", Locale.ROOT)
          .withZone(ZoneId.of("America/Los_Angeles"));

  private final InstantSource clock;
  private final DataflowFaults faults = new DataflowFaults();
  private final JobViews views = new JobViews(faults);
  private final Quotas quotas = new Quotas();
  private final JobLifecycle.Context context;
  private final Random ids = new Random(0);
  private final Map<String, JobLifecycle> byId = new LinkedHashMap<>();
  // Both are newest first: by creation, and by end.
  private final Deque<JobLifecycle> active = new ArrayDeque<>();
  private final Deque<JobLifecycle> ended = new ArrayDeque<>();

  /** The listener hears of each error that a job logs, and must not call back. */
  public Dataflow(
      InstantSource clock,
      DataflowSettings settings,
      JobRunner runner,
      Consumer<JobFacts> onError) {
    this.clock = clock;
    this.context = new JobLifecycle.Context(settings, faults, runner, onError);
  }

  /** The defaults are 25 jobs, and 60 each of launches and updates a minute. */
  public synchronized void setQuotas(int concurrentJobs, int launchesOrUpdatesPerMinute) {
    quotas.set(concurrentJobs, launchesOrUpdatesPerMinute);
  }

  public DataflowFaults faults() {
    return faults;
  }

  /** Queues a job. A request that is only to be validated gives none. */
  public synchronized Optional<Job> launch(Location location, LaunchRequest request) {
    quotas.spendLaunch(clock.instant());
    LaunchChecks.check(request);
    List<JobLifecycle> namesakes =
        active.stream()
            .filter(
                job ->
                    job.location.equals(location)
                        && job.request.jobName().equals(request.jobName()))
            .toList();
    Optional<JobLifecycle> replaced =
        namesakes.stream().filter(JobLifecycle::isReplaceable).findFirst();
    if (request.update()
        && replaced.isEmpty()
        && !faults.has(Quirk.REPLACING_NOTHING_FAILS_LATER)) {
      throw notFound(Replacement.nothingToReplace(request.jobName()));
    }
    boolean nameTaken =
        namesakes.stream()
            .anyMatch(
                job ->
                    job.state() != JobState.QUEUED || !faults.has(Quirk.QUEUED_JOBS_HOLD_NO_NAME));
    if (!request.update() && nameTaken) {
      throw new ServiceException(
          ServiceException.Code.ALREADY_EXISTS,
          "There is already an active job named "
              + request.jobName()
              + ". If you want to  submit a second job, try again by setting a different name.");
    }
    if (request.validateOnly()) {
      return Optional.empty();
    }
    quotas.requireRoomBeside(active.size(), faults.jobQuotaUsedUp);
    Instant now = clock.instant();
    JobLifecycle job =
        new JobLifecycle(
            context,
            ID_PREFIX.format(now) + Long.toUnsignedString(ids.nextLong()),
            location,
            request,
            replaced,
            now);
    byId.put(job.id, job);
    active.addFirst(job);
    return Optional.of(views.launched(job));
  }

  public synchronized Job get(Location location, String id, View view) {
    return views.of(find(location, id), view);
  }

  /**
   * Lists summaries: active jobs, then ended ones. An empty name matches all; size 0 is the
   * default.
   */
  public synchronized ListJobsResponse list(
      Location location, Filter filter, String name, int pageSize, String pageToken) {
    Stream<JobLifecycle> jobs =
        switch (filter) {
          case ALL -> Stream.concat(active.stream(), ended.stream());
          case ACTIVE ->
              active.stream()
                  .filter(
                      job ->
                          job.state() != JobState.QUEUED || !faults.has(Quirk.ACTIVE_OMITS_QUEUED));
          case TERMINATED -> ended.stream();
        };
    boolean byPrefix = name.isEmpty() || faults.has(Quirk.NAME_MATCHES_PREFIX);
    Instant newest =
        faults.has(Quirk.LIST_LAGS)
            ? clock.instant().minus(context.settings().listLag())
            : Instant.MAX;
    List<JobLifecycle> listed =
        jobs.filter(job -> job.location.equals(location) && !job.createTime.isAfter(newest))
            .filter(
                job ->
                    byPrefix
                        ? job.request.jobName().startsWith(name)
                        : job.request.jobName().equals(name))
            .toList();
    Page<JobLifecycle> page = Page.of(listed, pageSize(pageSize), pageToken);
    List<Job> summaries = page.items().stream().map(JobViews::summary).toList();
    // Like the real service, it leaves out a list that would be empty.
    return new ListJobsResponse()
        .setJobs(summaries.isEmpty() ? null : summaries)
        .setNextPageToken(Strings.emptyToNull(page.nextToken()));
  }

  public synchronized void update(Location location, String id, RuntimeUpdate update) {
    quotas.spendUpdate(clock.instant());
    find(location, id).update(clock.instant(), update);
  }

  public synchronized void cancel(Location location, String id, boolean force) {
    quotas.spendUpdate(clock.instant());
    find(location, id).cancel(clock.instant(), force);
    retireEnded();
  }

  public synchronized void drain(Location location, String id) {
    quotas.spendUpdate(clock.instant());
    find(location, id).drain(clock.instant());
  }

  /** Lists messages from the start time up to, and not including, the end time. */
  public synchronized ListJobMessagesResponse messages(
      Location location,
      String id,
      Importance minimum,
      Instant start,
      Instant end,
      int pageSize,
      String pageToken) {
    return find(location, id).messages.list(minimum, start, end, pageSize(pageSize), pageToken);
  }

  /** A fault: ends an active job as FAILED, with this message. */
  public synchronized void fail(Location location, String id, String message) {
    find(location, id).fail(clock.instant(), message);
    retireEnded();
  }

  /** A fault: fails an active job, and gives its name to another before anyone else can take it. */
  public synchronized Job usurp(JobFacts job, String message, LaunchRequest usurper) {
    quotas.requireRoomBeside(active.size() - 1, faults.jobQuotaUsedUp);
    fail(job.location(), job.id(), message);
    return launch(job.location(), usurper).orElseThrow();
  }

  public synchronized void advance() {
    Instant now = clock.instant();
    active.forEach(job -> job.advance(now));
    retireEnded();
    while (!ended.isEmpty() && ended.getLast().stateTime().plus(ENDED_JOBS_KEPT).isBefore(now)) {
      byId.remove(ended.removeLast().id);
    }
  }

  /** The truth about every job, oldest first. */
  public synchronized List<JobFacts> jobs() {
    return byId.values().stream().map(JobLifecycle::facts).toList();
  }

  public synchronized JobFacts facts(String id) {
    return requireNonNull(byId.get(id), id).facts();
  }

  /** The truth about the active jobs of one name. */
  public synchronized List<JobFacts> active(String name) {
    return active.stream()
        .filter(job -> job.request.jobName().equals(name))
        .map(JobLifecycle::facts)
        .toList();
  }

  /** The truth about the jobs that are active, or that ended after this time. */
  public synchronized List<JobFacts> jobsActiveSince(Instant time) {
    return Stream.concat(
            active.stream(), ended.stream().takeWhile(job -> job.stateTime().isAfter(time)))
        .map(JobLifecycle::facts)
        .toList();
  }

  private void retireEnded() {
    for (Iterator<JobLifecycle> jobs = active.iterator(); jobs.hasNext(); ) {
      JobLifecycle job = jobs.next();
      if (job.state().isTerminal()) {
        jobs.remove();
        ended.addFirst(job);
      }
    }
  }

  private JobLifecycle find(Location location, String id) {
    JobLifecycle job = byId.get(id);
    if (job == null || !job.location.equals(location)) {
      throw notFound("Information about job " + id + " could not be found in our system.");
    }
    return job;
  }

  private int pageSize(int asked) {
    if (faults.has(Quirk.SMALL_PAGES)) {
      return 1;
    }
    return asked <= 0 ? MAX_PAGE : Math.min(asked, MAX_PAGE);
  }
}
