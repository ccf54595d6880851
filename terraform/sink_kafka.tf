# The module creates no cluster and no topic. Only workers reach a broker, so there is nothing to check.

locals {
  # A Managed Kafka cluster admits a worker by its Google identity, and is granted on by its project.
  managed_kafka_projects = {
    for id, cluster in var.sinks.kafka : id => coalesce(cluster.project, var.project_id)
    if anytrue([for broker in cluster.brokers : can(regex("^[-.a-z0-9]+\\.managedkafka\\.[-a-z0-9]+\\.cloud\\.goog:\\d+$", broker))])
  }

  kafka_sink = {
    allowed = flatten([
      for cluster in var.sinks.kafka : [for pair in setproduct(cluster.brokers, cluster.topics) : "kafka://${pair[0]}/${pair[1]}"]
    ])
    apis  = []
    check = []
    write = [
      for who, reach in local.workers : {
        who = who, role = "managedkafka.client", why = "Connect to Managed Kafka"
        on = {
          for project in toset([for id, project in local.managed_kafka_projects : project if contains(reach.kafka, id)]) :
          "kafka/${project}" => "projects/${project}"
        }
      }
    ]
  }
}
