package dev.freshet.rollout;

import dev.freshet.input.Durations;
import dev.freshet.state.Cause;
import dev.freshet.state.EventType;
import dev.freshet.state.Feed;
import dev.freshet.state.News;
import dev.freshet.state.Phase;
import dev.freshet.state.PipelineRecord;
import dev.freshet.state.Restart;
import dev.freshet.state.Upgrade;
import dev.freshet.state.Version;
import dev.freshet.state.Wishes;
import java.time.Instant;
import java.util.Optional;

/**
 * A new version is on trial until it has been healthy, sink included. Until then the way back stays
 * open.
 */
public final class Trial {
  private Trial() {}

  /** Makes a version the applied one, as its job is about to take over. */
  public static Feed begin(Feed feed, Version next) {
    // The last good version has nothing to prove, and no better one to fall back on.
    if (feed.isOnTrial()
        && !Change.between(feed.upgrade().orElseThrow().from(), next).needsNewJob()) {
      return ended(feed).with(next);
    }
    // An unproven version is no place to go back to, and nor is one that never read anything.
    if (!Change.between(feed.applied(), next).needsNewJob()
        || feed.isOnTrial()
        || !feed.reader().hasFlowed()) {
      return feed.with(next);
    }
    return feed.withUpgrade(Optional.of(new Upgrade(feed.applied(), feed.position(), false)))
        .with(next);
  }

  /** A change that needs no new job applies as soon as it is accepted. */
  public static PipelineRecord applyInPlace(PipelineRecord record) {
    Version wanted = record.wishes().version();
    Feed feed = record.feed();
    return feed.applied().equals(wanted) || Change.between(feed.applied(), wanted).needsNewJob()
        ? record
        : record.with(feed.with(wanted));
  }

  /** Announces that a job has been healthy for the first time. */
  public static PipelineRecord pass(PipelineRecord record, Phase.Active job, Instant now) {
    Feed feed = record.feed();
    String healthy =
        "Job %s has been healthy, sink included, for %s"
            .formatted(job.jobId(), Durations.format(feed.applied().spec().recovery().holdTime()));
    if (!feed.isOnTrial()) {
      return record.announce(
          News.of(EventType.HEALTHY, healthy + ".").with("jobId", job.jobId()), now);
    }
    Upgrade upgrade = feed.upgrade().orElseThrow();
    String reason =
        "%s, so the change to %s is good."
            .formatted(healthy, Change.between(upgrade.from(), feed.applied()).cause());
    return record
        .with(ended(feed))
        .announce(News.of(EventType.REPLACED, reason).with("jobId", job.jobId()), now);
  }

  /** Rolls back if a version is on trial; the evidence completes "The new version failed:". */
  public static PipelineRecord fail(PipelineRecord record, String evidence, Instant now) {
    if (!record.feed().isOnTrial()) {
      return record;
    }
    PipelineRecord back = rollBack(record);
    String undone = Change.between(back.wishes().version(), record.wishes().version()).fields();
    String reason =
        "The new version failed: %s, so the last good one restarts from %s%s."
            .formatted(
                evidence,
                record.feed().upgrade().orElseThrow().saved().delivered(),
                undone.isEmpty() ? "" : ", which undoes the changes to " + undone);
    return back.announce(News.of(EventType.ROLLING_BACK, reason), now);
  }

  /**
   * Goes back to the version and position from before the last upgrade, under a new name. The bad
   * spec is dropped so that it is not tried again, but one deployed since then still gets its turn.
   */
  public static PipelineRecord rollBack(PipelineRecord record) {
    Feed feed = record.feed();
    Upgrade upgrade = feed.upgrade().orElseThrow();
    Wishes wishes = record.wishes();
    if (!Change.between(feed.applied(), wishes.version()).needsNewJob()) {
      wishes = wishes.revertedTo(upgrade.from());
    }
    return record
        .with(
            wishes.restarting(
                Optional.of(new Restart(Cause.ROLLBACK, Optional.of(upgrade.saved())))))
        .with(feed.with(upgrade.from()).withUpgrade(Optional.empty()));
  }

  private static Feed ended(Feed feed) {
    return feed.withUpgrade(
        feed.upgrade().map(last -> new Upgrade(last.from(), last.saved(), true)));
  }
}
