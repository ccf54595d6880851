mock_provider "google" {
  source = "./tests/mocks"
}
mock_provider "archive" {}

variables {
  project_id = "my-project"
  region     = "us-central1"
  functions  = { jar = "tests/mocks/empty.jar" }
  instance   = { name = "shop", cluster = "shop-a" }
  tables     = { orders = {} }
  sinks = {
    datasets = { shop = { project = "warehouse", create = false } }
    kafka = {
      managed = { brokers = ["bootstrap.main.us-central1.managedkafka.streams.cloud.goog:9092"], topics = ["orders"], project = "streams" }
      own     = { brokers = ["a.example.com:9093", "b.example.com:9093"], topics = ["orders", "test-*"] }
    }
  }
  secrets = {
    hash-key = { use = "hash" }
    password = { use = "password", kafka = ["own"], project = "vault-project" }
  }
  descriptor_sets = { shop = "tests/mocks/shop.pb" }

  pipeline_accounts = {
    feed = { tables = ["orders"], kafka = ["own"], secrets = ["password"] }
  }
}

run "kafka_secrets_and_copies" {
  command = plan

  variables {
    pipelines = {
      feed = {
        source = { table = "orders" }
        sink = {
          type = "kafka", brokers = ["a.example.com:9093", "b.example.com:9093"], topic = "test-1"
          auth = "plain", username = "feed", credentialSecret = "projects/vault-project/secrets/password/versions/latest"
        }
      }
      copy = {
        source = { table = "orders", hash = { columns = ["d:email"], keySecret = "projects/123456789012/secrets/hash-key/versions/1" } }
        sink   = { type = "bigquery", project = "warehouse", dataset = "shop", shape = "rows" }
        columns = {
          tenant = { key = 0 }
          order  = { cell = "d:order", type = "protobuf", descriptorSet = "shop", message = "shop.Order" }
          item   = { cell = "d:item", type = "protobuf", descriptorSet = "gs://schemas/items.pb", message = "shop.Item" }
        }
      }
    }
  }

  assert {
    condition = toset([for entry in local.limits.sinks : entry if startswith(entry, "kafka:")]) == toset([
      "kafka://bootstrap.main.us-central1.managedkafka.streams.cloud.goog:9092/orders",
      "kafka://a.example.com:9093/orders", "kafka://a.example.com:9093/test-*",
      "kafka://b.example.com:9093/orders", "kafka://b.example.com:9093/test-*",
    ])
    error_message = "Each topic must be allowed on the brokers of its own cluster, and on no other."
  }
  assert {
    condition = toset(local.limits.secrets) == toset([
      "hash projects/my-project/secrets/hash-key",
      "hash projects/123456789012/secrets/hash-key",
      "password a.example.com:9093 projects/vault-project/secrets/password",
      "password b.example.com:9093 projects/vault-project/secrets/password",
    ])
    error_message = "Each secret must be allowed for its own use and brokers, and for no other."
  }
  assert {
    condition = toset([for key, grant in local.grants : "${split(" ", key)[0]} ${grant.role} ${grant.resource}" if can(regex("kafka|secret|User$", grant.role)) && !startswith(grant.role, "roles/iam.")]) == toset([
      "workers roles/managedkafka.client projects/streams",
      "workers roles/bigquery.jobUser projects/my-project",
      "workers roles/bigquery.readSessionUser projects/my-project",
      "workers roles/secretmanager.secretAccessor projects/my-project/secrets/hash-key",
      "workers roles/secretmanager.secretAccessor projects/vault-project/secrets/password",
      "workers/feed roles/secretmanager.secretAccessor projects/vault-project/secrets/password",
    ])
    error_message = "Only workers may query, connect and read secrets, and each account only as far as it reaches."
  }
  assert {
    condition     = sum([for grants in local.grants_on : length(grants)]) == length(output.grants) && contains(keys(google_project_service.apis), "secretmanager")
    error_message = "Every listed grant must be made, and Secret Manager enabled."
  }
  assert {
    condition = yamldecode(google_storage_bucket_object.spec["copy"].content).columns == {
      tenant = { key = 0 }
      order  = { cell = "d:order", type = "protobuf", descriptorSet = "gs://my-project-freshet/${google_storage_bucket_object.descriptor_set["shop"].name}", message = "shop.Order" }
      item   = { cell = "d:item", type = "protobuf", descriptorSet = "gs://schemas/items.pb", message = "shop.Item" }
    }
    error_message = "A descriptor set's name must become its path, and nothing else may change."
  }
  assert {
    condition     = !can(yamldecode(google_storage_bucket_object.spec["feed"].content).columns)
    error_message = "A spec without columns must get none."
  }
}

run "spec_for_a_topic_of_another_cluster" {
  command = plan

  variables {
    pipelines = {
      orders = {
        source = { table = "orders" }
        sink   = { type = "kafka", brokers = ["bootstrap.main.us-central1.managedkafka.streams.cloud.goog:9092"], topic = "test-1" }
      }
    }
  }

  expect_failures = [var.pipelines]
}

run "spec_for_a_secret_that_its_account_lacks" {
  command = plan

  variables {
    pipelines = {
      feed = {
        source = { table = "orders", hash = { columns = ["d:email"], keySecret = "projects/my-project/secrets/hash-key/versions/1" } }
        sink   = { type = "log" }
      }
    }
  }

  expect_failures = [var.pipelines]
}

run "hash_key_as_a_password" {
  command = plan

  variables {
    pipelines = {
      orders = {
        source = { table = "orders" }
        sink = {
          type = "kafka", brokers = ["a.example.com:9093"], topic = "orders"
          auth = "plain", credentialSecret = "projects/my-project/secrets/hash-key/versions/1"
        }
      }
    }
  }

  expect_failures = [var.pipelines]
}

run "password_for_another_cluster" {
  command = plan

  variables {
    pipelines = {
      orders = {
        source = { table = "orders" }
        sink = {
          type = "kafka", brokers = ["bootstrap.main.us-central1.managedkafka.streams.cloud.goog:9092"], topic = "orders"
          auth = "plain", credentialSecret = "projects/vault-project/secrets/password/versions/1"
        }
      }
    }
  }

  expect_failures = [var.pipelines]
}

run "password_as_a_certificate" {
  command = plan

  variables {
    pipelines = {
      orders = {
        source = { table = "orders" }
        sink = {
          type = "kafka", brokers = ["a.example.com:9093"], topic = "orders"
          auth = "certificate", credentialSecret = "projects/vault-project/secrets/password/versions/1"
        }
      }
    }
  }

  expect_failures = [var.pipelines]
}

run "secret_by_its_full_name" {
  command = plan

  variables {
    secrets = { "projects/my-project/secrets/password/versions/1" = { use = "hash" } }
  }

  expect_failures = [var.secrets]
}

run "hash_key_with_a_cluster" {
  command = plan

  variables {
    secrets = { password = { use = "hash", kafka = ["own"] } }
  }

  expect_failures = [var.secrets]
}

run "password_for_an_unknown_cluster" {
  command = plan

  variables {
    secrets = { password = { use = "password", kafka = ["owm"] } }
  }

  expect_failures = [var.secrets]
}

run "spec_for_an_unknown_descriptor_set" {
  command = plan

  variables {
    pipelines = {
      orders = {
        source  = { table = "orders" }
        sink    = { type = "log" }
        columns = { order = { cell = "d:order", type = "protobuf", descriptorSet = "shoq", message = "shop.Order" } }
      }
    }
  }

  expect_failures = [var.pipelines]
}

run "malformed_values" {
  command = plan

  variables {
    sinks             = { kafka = { own = { brokers = ["a.example.com:9093,b.example.com:9093"], topics = ["orders"] } } }
    descriptor_sets   = { shop = "tests/mocks/missing.pb" }
    allowed           = { sinks = ["kafka://*"] }
    pipeline_accounts = {}
  }

  expect_failures = [var.sinks, var.descriptor_sets, var.allowed]
}
