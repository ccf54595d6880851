package dev.freshet.operator.state;

import dev.freshet.api.request.Pin;
import dev.freshet.api.request.Stamp;
import java.time.Instant;
import java.util.Optional;

/**
 * What people have asked for. Each part keeps the stamp of the request that set it, so requests
 * give the same result in any order: a deletion, for one, voids just what is older than itself.
 *
 * @param generation rises with each change, so that a request can be made conditional
 * @param rolledBack of the last rollback, which outranks older deploys but, unlike a deploy, undoes
 *     no deletion
 */
public record DesiredState(
    long generation,
    Stamped<Version> deployed,
    Stamped<Boolean> suspended,
    Stamped<Boolean> frozen,
    Stamped<Optional<Pin>> pin,
    Stamped<Optional<Restart>> restart,
    Stamp rolledBack,
    Stamped<Deletion> deletion) {

  public enum Deletion {
    DRAIN,
    KEEP_JOB
  }

  public static DesiredState first(Version version, Stamp stamp) {
    Stamped<Boolean> no = new Stamped<>(false, Stamp.NEVER);
    return new DesiredState(
        1,
        new Stamped<>(version, stamp),
        no,
        no,
        new Stamped<>(Optional.empty(), Stamp.NEVER),
        new Stamped<>(Optional.empty(), Stamp.NEVER),
        Stamp.NEVER,
        new Stamped<>(Deletion.DRAIN, Stamp.NEVER));
  }

  public Version version() {
    return deployed.value();
  }

  public boolean isDeleted() {
    return deletion.stamp().isAfter(deployed.stamp());
  }

  /** Of the newest deploy, adoption, rollback or deletion. */
  public Stamp decided() {
    Stamp last = isDeleted() ? deletion.stamp() : deployed.stamp();
    return rolledBack.isAfter(last) ? rolledBack : last;
  }

  public boolean keepsJob() {
    return isDeleted() && deletion.value() == Deletion.KEEP_JOB;
  }

  public boolean isSuspended() {
    return suspended.value() && stands(suspended);
  }

  public boolean isFrozen() {
    return frozen.value() && stands(frozen);
  }

  public boolean wantsJob() {
    return !isDeleted() && !isSuspended();
  }

  public Optional<Pin> pinAt(Instant now) {
    return pin.value().filter(current -> stands(pin) && now.isBefore(current.until()));
  }

  public Optional<Restart> pendingRestart() {
    return restart.value();
  }

  public DesiredState withSpec(Stamped<Version> next) {
    boolean repeated = next.value().equals(version()) && !isDeleted();
    return new DesiredState(
        repeated ? generation : generation + 1,
        next,
        suspended,
        frozen,
        pin,
        restart,
        rolledBack,
        deletion);
  }

  public DesiredState withSuspended(Stamped<Boolean> next) {
    return new DesiredState(
        generation + 1, deployed, next, frozen, pin, restart, rolledBack, deletion);
  }

  public DesiredState withFrozen(Stamped<Boolean> next) {
    return new DesiredState(
        generation + 1, deployed, suspended, next, pin, restart, rolledBack, deletion);
  }

  public DesiredState withPin(Stamped<Optional<Pin>> next) {
    return new DesiredState(
        generation + 1, deployed, suspended, frozen, next, restart, rolledBack, deletion);
  }

  public DesiredState withDeletion(Stamped<Deletion> next) {
    return new DesiredState(
        generation + 1, deployed, suspended, frozen, pin, restart, rolledBack, next);
  }

  public DesiredState withRestart(Stamped<Optional<Restart>> next) {
    return new DesiredState(
        generation, deployed, suspended, frozen, pin, next, rolledBack, deletion);
  }

  /** Takes over the suspension, freeze and pin of a lost record, where they are the newer. */
  public DesiredState withControlsOf(DesiredState lost) {
    return new DesiredState(
        generation,
        deployed,
        newer(suspended, lost, lost.suspended),
        newer(frozen, lost, lost.frozen),
        newer(pin, lost, lost.pin),
        restart,
        rolledBack,
        deletion);
  }

  private static <T> Stamped<T> newer(Stamped<T> own, DesiredState other, Stamped<T> theirs) {
    return other.stands(theirs) && theirs.stamp().isAfter(own.stamp()) ? theirs : own;
  }

  /** A change of Freshet's own, which leaves the order of people's requests as it was. */
  public DesiredState revertedTo(Version version) {
    return withSpec(new Stamped<>(version, deployed.stamp()));
  }

  public DesiredState rolledBackTo(Version version, Stamp stamp) {
    return new DesiredState(
        generation + 1,
        new Stamped<>(version, deployed.stamp()),
        suspended,
        frozen,
        pin,
        restart,
        stamp,
        deletion);
  }

  public DesiredState restarting(Optional<Restart> next) {
    return withRestart(new Stamped<>(next, restart.stamp()));
  }

  private boolean stands(Stamped<?> request) {
    return request.stamp().isAfter(deletion.stamp());
  }
}
