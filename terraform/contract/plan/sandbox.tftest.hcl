# The plan that the contract tests read: the module, set up for the sandbox's project. The archive
# provider is real, so this needs the built jar.

mock_provider "google" {
  source = "./tests/mocks"
}

run "sandbox" {
  command = plan

  variables {
    project_id     = "demo-project"
    region         = "us-central1"
    instance       = { name = "shop", cluster = "shop-c1" }
    tables         = { orders = { families = ["cf"] } }
    metadata_table = { name = "__change_stream_md_table" }
    sinks = {
      topics   = { orders-changes = {}, late-changes = {}, typed-changes = { project = "hub-project", create = false, has_schema = true } }
      datasets = { shop = {} }
      buckets  = { demo-project-changes = {} }
      kafka = {
        managed = { brokers = ["bootstrap.main.us-central1.managedkafka.hub-project.cloud.goog:9092"], topics = ["orders"], project = "hub-project" }
        own     = { brokers = ["a.example.com:9093", "b.example.com:9093"], topics = ["test-*"] }
      }
    }
    secrets         = { hash-key = { use = "hash" }, password = { use = "password", kafka = ["own"] } }
    descriptor_sets = { shop = "tests/mocks/shop.pb" }
    network         = { subnetwork = "projects/host-project/regions/us-central1/subnetworks/data" }
    requesters      = ["group:on-call@example.com"]
    spec_defaults   = { recovery = { holdTime = "2s" }, timeouts = { update = "2s" } }

    pipelines = {
      orders = { source = { table = "orders" }, sink = { type = "pubsub", topic = "orders-changes" } }
      copy = {
        source = { table = "orders", hash = { columns = ["cf:email"], keySecret = "projects/demo-project/secrets/hash-key/versions/1" } }
        sink   = { type = "bigquery", dataset = "shop", shape = "rows", maxStaleness = "1s" }
        columns = {
          id    = { key = 1, delimiter = "#" }
          email = { cell = "cf:email" }
          note  = { cell = "cf:note", type = "protobuf", descriptorSet = "shop", message = "google.protobuf.StringValue" }
        }
      }
      feed = {
        source = { table = "orders" }
        sink   = { type = "kafka", brokers = ["a.example.com:9093", "b.example.com:9093"], topic = "test-1", auth = "none" }
      }
    }
  }
}
