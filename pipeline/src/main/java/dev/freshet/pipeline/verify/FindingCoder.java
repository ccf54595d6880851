package dev.freshet.pipeline.verify;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.values.KV;

/** A finding by its name, which is far shorter than Java's serialization of it. */
final class FindingCoder extends AtomicCoder<Finding> {
  static final Coder<KV<String, Finding>> BY_KEY =
      KvCoder.of(StringUtf8Coder.of(), new FindingCoder());

  private static final long serialVersionUID = 1L;

  @Override
  public void encode(Finding finding, OutputStream out) throws IOException {
    StringUtf8Coder.of().encode(finding.name(), out);
  }

  @Override
  public Finding decode(InputStream in) throws IOException {
    return Finding.valueOf(StringUtf8Coder.of().decode(in));
  }
}
