import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.*;

/** Writes and reads with Kafka's own client. `write BOOTSTRAP TOPIC` or `read BOOTSTRAP TOPIC`. */
public class Records {
  public static void main(String[] args) throws Exception {
    if (args[0].equals("write")) write(args[1], args[2]);
    else read(args[1], args[2]);
  }

  static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  /** With each codec: batches that span several of its blocks, odd records, and a commit around an abort. */
  static void write(String bootstrap, String topic) {
    for (String codec : List.of("none", "gzip", "snappy", "lz4", "zstd")) {
      Map<String, Object> config = Map.of("bootstrap.servers", bootstrap, "compression.type", codec,
          "batch.size", 400_000, "linger.ms", 1000, "transactional.id", topic + codec);
      try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
        producer.initTransactions();
        for (String outcome : List.of("kept", "aborted", "kept")) {
          producer.beginTransaction();
          for (int index = 0; index < 200; index++) {
            String value = codec + " " + outcome + " " + index + " " + "\u00e9".repeat(index * 5);
            producer.send(new ProducerRecord<>(topic, 0, utf8("key " + index), utf8(value)));
          }
          var odd = new ProducerRecord<byte[], byte[]>(topic, 0, 7L, new byte[0], null);
          odd.headers().add("twice", utf8("1")).add("twice", null).add("", new byte[] {(byte) 0xff, 0});
          producer.send(odd);
          producer.send(new ProducerRecord<>(topic, 0, null, new byte[0]));
          producer.flush();
          if (outcome.equals("kept")) producer.commitTransaction();
          else producer.abortTransaction();
        }
      }
    }
  }

  static String hex(byte[] bytes) {
    return bytes == null ? "null" : HexFormat.of().formatHex(bytes);
  }

  /** The committed records of partition 0, one a line: offset, timestamp, key, value and headers. */
  static void read(String bootstrap, String topic) {
    Map<String, Object> config = Map.of("bootstrap.servers", bootstrap, "isolation.level", "read_committed");
    try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      var partition = new TopicPartition(topic, 0);
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      var out = new StringBuilder();
      while (consumer.position(partition) < end) {
        for (var record : consumer.poll(Duration.ofMillis(200))) {
          out.append(record.offset() + " " + record.timestamp() + " " + hex(record.key()) + " " + hex(record.value()));
          for (var header : record.headers()) out.append(" " + hex(utf8(header.key())) + "=" + hex(header.value()));
          out.append("\n");
        }
      }
      System.out.print(out);
    }
  }
}
