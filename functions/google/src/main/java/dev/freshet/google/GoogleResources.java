package dev.freshet.google;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.HttpStatusCodes;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.Objects;
import com.google.api.services.storage.model.StorageObject;
import dev.freshet.api.spec.Destination;
import dev.freshet.operator.cloud.CloudException;
import dev.freshet.operator.ports.Resources;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

final class GoogleResources implements Resources {

  private final Clients clients;

  GoogleResources(Clients clients) {
    this.clients = clients;
  }

  @Override
  public List<Listed> list(String prefix, int most) {
    List<Listed> listed = new ArrayList<>();
    Storage.Objects.List request =
        Calls.call(() -> clients.storage().objects().list(Folder.bucketOf(prefix)))
            .setPrefix(Folder.nameOf(prefix))
            .setMaxResults((long) Math.min(most, 1000));
    do {
      Objects page = Calls.call(request::execute);
      for (StorageObject object : requireNonNullElse(page.getItems(), List.<StorageObject>of())) {
        listed.add(
            new Listed(
                "gs://" + object.getBucket() + "/" + object.getName(),
                object.getGeneration(),
                Instant.ofEpochMilli(object.getTimeCreated().getValue()),
                object.getSize().longValue()));
      }
      request.setPageToken(page.getNextPageToken());
    } while (request.getPageToken() != null && listed.size() < most);
    return listed.stream().limit(most).toList();
  }

  @Override
  public Optional<String> object(String path) {
    String[] versioned = path.split("#", 2);
    Long generation = versioned.length == 2 ? Long.valueOf(versioned[1]) : null;
    return Calls.ifFound(
        () -> {
          try (InputStream content = Folder.open(clients, versioned[0], generation)) {
            byte[] bytes = content.readNBytes(LARGEST_OBJECT + 1);
            if (bytes.length > LARGEST_OBJECT) {
              throw new CloudException(
                  CloudException.Status.INVALID_ARGUMENT, path + " is larger than 1 MiB", null);
            }
            return new String(bytes, UTF_8);
          }
        });
  }

  @Override
  public boolean replace(String path, long generation, String text) {
    try {
      Calls.call(
          () ->
              clients
                  .storage()
                  .objects()
                  .insert(
                      Folder.bucketOf(path),
                      new StorageObject().setName(Folder.nameOf(path)),
                      ByteArrayContent.fromString("application/json", text))
                  .setIfGenerationMatch(generation)
                  .execute());
      return true;
    } catch (CloudException e) {
      if (e.getCause() instanceof HttpResponseException reply
          && reply.getStatusCode() == HttpStatusCodes.STATUS_CODE_PRECONDITION_FAILED) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public boolean exists(Destination destination) {
    String name = destination.name();
    Calls.Call<Object> get =
        switch (destination.kind()) {
          case TOPIC -> () -> clients.topics().getTopic(name);
          case DATASET ->
              () ->
                  clients
                      .bigQuery()
                      .datasets()
                      .get(name.split("/")[1], name.split("/")[3])
                      .execute();
          case FOLDER -> () -> clients.storage().buckets().get(Folder.bucketOf(name)).execute();
          case KAFKA -> () -> name;
        };
    return Calls.ifFound(get).isPresent();
  }

  @Override
  public Optional<TableSchema> table(Destination dataset, String name) {
    String[] path = dataset.name().split("/");
    return Calls.ifFound(() -> clients.bigQuery().tables().get(path[1], path[3], name).execute())
        .map(BigQueryModel::schema);
  }
}
