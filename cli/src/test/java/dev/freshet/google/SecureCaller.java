package dev.freshet.google;

import com.google.auth.Credentials;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.OAuth2Credentials;
import com.google.bigtable.v2.BigtableGrpc;
import com.google.bigtable.v2.ReadRowsRequest;
import dev.freshet.cloud.CloudException;
import java.util.Optional;

/** Runs on the shipped jar, and calls the given address as the functions call Google. */
public final class SecureCaller {
  private SecureCaller() {}

  public static void main(String[] args) throws Exception {
    Credentials madeUp = OAuth2Credentials.create(new AccessToken("made-up", null));
    try (Connection connection = new Connection(args[0], Optional.of(madeUp))) {
      System.out.println(
          "Read "
              + connection
                  .stub(BigtableGrpc::newBlockingStub, Connection.by("table_name", "a/b"))
                  .readRows(ReadRowsRequest.getDefaultInstance())
                  .hasNext());
    }
    try {
      Endpoints.credentials(Optional.empty());
    } catch (CloudException e) {
      System.out.println(e.describe());
    }
  }
}
