package dev.freshet.operator.policy.requests;

import dev.freshet.api.request.Stamp;
import dev.freshet.api.time.Times;
import dev.freshet.operator.policy.rollout.Restrictions;
import dev.freshet.operator.policy.rollout.Rollback;
import dev.freshet.operator.policy.rollout.VersionDiff;
import dev.freshet.operator.state.PipelineRecord;
import dev.freshet.operator.state.StreamState;
import dev.freshet.operator.state.Upgrade;
import dev.freshet.operator.state.Version;
import java.time.Instant;
import java.util.Optional;

/** A person's request to go back to the earlier version. */
final class RollbackRequest {
  private RollbackRequest() {}

  static Verdict judge(PipelineRecord record, Stamp stamp, Instant now) {
    StreamState stream = record.stream();
    if (VersionDiff.between(stream.applied(), record.desired().version()).needsNewJob()
        && !stream.isOnTrial()) {
      return Restrictions.carry(record.desired().version(), stream.applied())
          .map(
              earlier ->
                  Verdict.accepted(
                      record.with(record.desired().rolledBackTo(earlier, stamp)),
                      "The upgrade had not taken over yet, and is called off"
                          + Restrictions.describe(
                              record.desired().version(), earlier, stream.applied())))
          .orElseGet(() -> wouldLeak(record));
    }
    if (stream.upgrade().isEmpty()) {
      return Verdict.rejected(
          record,
          "action",
          "there is no earlier version to go back to; deploy the spec that you want");
    }
    Upgrade upgrade = stream.upgrade().get();
    if (upgrade.isProven()
        && record
            .observed()
            .retention()
            .filter(retention -> Times.passed(retention, upgrade.saved().delivered(), now))
            .isPresent()) {
      return Verdict.rejected(
          record,
          "action",
          "the position from before the last upgrade is outside retention, so nothing could be read"
              + " again; deploy the earlier spec");
    }
    Optional<Version> earlier = Restrictions.carry(record.desired().version(), upgrade.from());
    if (earlier.isEmpty()) {
      return wouldLeak(record);
    }
    PipelineRecord next = Rollback.begin(record, earlier.get());
    return Verdict.accepted(
        next.with(next.desired().rolledBackTo(earlier.get(), stamp)),
        "The version from before the last upgrade is to restart from %s, reading again all that came after%s"
            .formatted(
                upgrade.saved().delivered(),
                Restrictions.describe(record.desired().version(), earlier.get(), upgrade.from())));
  }

  private static Verdict wouldLeak(PipelineRecord record) {
    return Verdict.rejected(
        record,
        "action",
        "the earlier version would send values that the present spec withholds; deploy the earlier"
            + " spec if that is wanted");
  }
}
