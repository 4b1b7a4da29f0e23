import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.*;
import org.apache.kafka.common.record.internal.*;

/** Writes a log segment that no client can produce today, with Kafka's own code. `FILE FIRST_OFFSET`. */
public class Segment {
  public static void main(String[] args) throws IOException {
    long offset = Long.parseLong(args[1]);
    try (var file = new FileOutputStream(args[0]).getChannel()) {
      for (byte magic = 0; magic <= 2; magic++) {
        for (String codec : List.of("none", "gzip", "snappy", "lz4")) {
          var builder = MemoryRecords.builder(ByteBuffer.allocate(4096), magic, Compression.of(codec).build(),
              TimestampType.CREATE_TIME, offset);
          // Gaps, as compaction leaves them.
          for (int step : new int[] {0, 1, 4}) {
            long timestamp = magic == 0 || step == 1 ? -1 : 1000 + step;
            builder.appendWithOffset(offset + step, timestamp, null, ("v" + magic + " " + codec + " " + step).getBytes());
          }
          file.write(builder.build().buffer());
          offset += 100_000;
        }
      }
      var emptied = ByteBuffer.allocate(DefaultRecordBatch.RECORD_BATCH_OVERHEAD);
      DefaultRecordBatch.writeEmptyHeader(emptied, (byte) 2, 7, (short) 0, 0, offset, offset + 50, 0,
          TimestampType.CREATE_TIME, 2000, false, false);
      file.write(emptied.flip());
    }
  }
}
