import java.util.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.serialization.*;

/** `BOOTSTRAP TOPIC xHEX…`: produces each key with Kafka's own client, and prints the partition that it went to. */
public class Keys {
  public static void main(String[] args) throws Exception {
    Map<String, Object> config = Map.of("bootstrap.servers", args[0], "linger.ms", 0);
    try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (String key : Arrays.copyOfRange(args, 2, args.length)) {
        var record = new ProducerRecord<>(args[1], HexFormat.of().parseHex(key.substring(1)), new byte[0]);
        System.out.println(producer.send(record).get().partition());
      }
    }
  }
}
