# Where pipelines write, and where they keep what is refused. Each type of sink is defined in its
# own sink_TYPE.tf, by:
#
#   allowed  the entries that it adds to the allow-list
#   apis     the APIs that it needs
#   check    the rules that let the functions and requesters see that a destination exists
#   write    the rules of the worker accounts
#
# The rules are as in grants.tf.

locals {
  # By a spec's sink.type.
  sink_types = {
    bigquery = local.bigquery_sink
    kafka    = local.kafka_sink
    log      = { allowed = [], apis = [], check = [], write = [] }
    pubsub   = local.pubsub_sink
    storage  = local.storage_sink
  }

  sinks = { for part in ["allowed", "apis", "check", "write"] : part => flatten([for type in local.sink_types : type[part]]) }

  dead_letters_prefix = "dead-letters/"
  dead_letters        = "gs://${local.buckets.work}/${local.dead_letters_prefix}"
}
