import com.fasterxml.jackson.databind.*;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.serialization.*;
import org.apache.kafka.streams.*;
import org.apache.kafka.streams.kstream.*;
import org.apache.kafka.streams.state.Stores;

/** The fleet's Java producers and Streams applications, in one JVM. The argument is the plan's file. */
public class Fleet {
  static JsonNode plan;

  public static void main(String[] args) throws Exception {
    plan = new ObjectMapper().readTree(Path.of(args[0]).toFile());
    for (JsonNode member : plan.get("members")) {
      String library = member.get("library").asText();
      if (library.equals("streams")) stream(member);
      if (library.equals("java")) new Thread(() -> produce(member)).start();
    }
    // The input closes when the benchmark ends, however it ends.
    System.in.read();
    Runtime.getRuntime().halt(0);
  }

  static Properties login(JsonNode member) {
    var config = new Properties();
    config.put("bootstrap.servers", plan.get("bootstrap").asText());
    config.put("security.protocol", "SASL_PLAINTEXT");
    config.put("sasl.mechanism", "PLAIN");
    config.put("sasl.jaas.config", member.get("jaas").asText());
    return config;
  }

  static void produce(JsonNode member) {
    var config = login(member);
    boolean transactional = member.has("transactionalId");
    config.put("enable.idempotence", !member.get("kind").asText().equals("plain"));
    if (member.has("clientId")) config.put("client.id", member.get("clientId").asText());
    if (transactional) config.put("transactional.id", member.get("transactionalId").asText());
    try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      if (member.has("reads")) forward(member, producer);
      if (transactional) producer.initTransactions();
      for (int round = 0; ; round++) {
        if (transactional) producer.beginTransaction();
        for (JsonNode topic : member.get("topics")) {
          var record = new ProducerRecord<>(topic.asText(), "key-" + round % 7, member.get("value").asText());
          if (member.has("header") && Files.exists(Path.of(plan.get("headersSwitch").asText())))
            record.headers().add(member.get("header").asText(), member.get("app").asText().getBytes());
          producer.send(record).get();
        }
        if (transactional) producer.commitTransaction();
        Thread.sleep(plan.get("pauseMs").asLong());
      }
    } catch (Exception error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  static void forward(JsonNode member, Producer<String, String> producer) {
    var config = login(member);
    config.put("group.id", member.get("app").asText());
    var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    consumer.subscribe(List.of(member.get("reads").asText()));
    String output = member.get("topics").get(0).asText();
    String value = member.get("value").asText();
    for (; ; )
      for (var input : consumer.poll(Duration.ofSeconds(1)))
        producer.send(new ProducerRecord<>(output, null, input.key(), value, input.headers()));
  }

  static void stream(JsonNode member) throws Exception {
    String app = member.get("app").asText();
    String value = member.get("value").asText();
    var builder = new StreamsBuilder();
    builder
        .<String, String>stream(member.get("reads").asText())
        .mapValues(order -> value)
        .groupBy((key, order) -> "customer-" + key, Grouped.as("by-customer"))
        .reduce((total, order) -> value, Materialized.as(Stores.inMemoryKeyValueStore("totals")))
        .toStream()
        .to(member.get("topics").get(0).asText());
    var topology = builder.build();
    Path folder = Path.of(plan.get("dir").asText());
    Files.writeString(folder.resolve(app + ".describe.txt"), topology.describe().toString());

    var config = login(member);
    config.put("application.id", app);
    config.put("state.dir", folder.resolve("streams").toString());
    config.put("default.key.serde", Serdes.StringSerde.class);
    config.put("default.value.serde", Serdes.StringSerde.class);
    config.put("commit.interval.ms", 1000);
    config.put("statestore.cache.max.bytes", 0);
    // Every level is to find the same records.
    config.put("repartition.purge.interval.ms", Long.MAX_VALUE);
    if (member.get("kind").asText().equals("transactional")) {
      config.put("processing.guarantee", "exactly_once_v2");
      config.put("producer.transaction.timeout.ms", 120_000);
    }
    new KafkaStreams(topology, config).start();
  }
}
