// Registers an application with `headwater serve`, and removes its runner on shutdown. It needs Java 17.
//   HEADWATER_URL=… HEADWATER_TOKEN=… HEALTH_URL=… java Register.java
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.UUID;

public class Register {
  static final HttpClient HTTP = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Tries again after 429 and 503, under one idempotency key. */
  static String send(String method, String path, String json) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(System.getenv("HEADWATER_URL") + path))
        .header("Authorization", "Bearer " + System.getenv("HEADWATER_TOKEN"))
        .header("Idempotency-Key", UUID.randomUUID().toString())
        .header("Content-Type", "application/json")
        .timeout(Duration.ofSeconds(30))
        .method(method, HttpRequest.BodyPublishers.ofString(json))
        .build();
    for (int tries = 1; ; tries++) {
      var response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      int status = response.statusCode();
      if (status / 100 == 2) return response.body();
      if ((status != 429 && status != 503) || tries > 5)
        throw new IllegalStateException("Headwater answered " + status + ": " + response.body());
      Thread.sleep(1000 * response.headers().firstValueAsLong("Retry-After").orElse(1));
    }
  }

  public static void main(String[] args) throws Exception {
    var health = URI.create(System.getenv("HEALTH_URL"));
    System.out.println(send("POST", "/api/v1/apps/external", """
        {
          "name": "shipping",
          "metadata": { "owner": "logistics", "version": "1.8.0" },
          "input": [{ "name": "orders" }],
          "output": [{ "name": "shipments" }],
          "clientIds": ["shipping-*"],
          "groups": ["shipping"],
          "runners": [{ "url": "%s" }]
        }""".formatted(health)));

    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      try {
        send("DELETE", "/api/v1/apps/external/shipping/runners", "{\"runners\": [\"" + health + "\"]}");
      } catch (Exception error) {
        System.err.println("The runner was not removed: " + error);
      }
    }));

    System.out.println("Running. Press Enter to stop.");
    System.in.read();
  }
}
