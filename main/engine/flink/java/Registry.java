package headwater;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.*;
import java.time.Duration;
import java.util.*;

/** Confluent's API. An outage is no fault of a record: it fails the task, and Flink tries that record again. */
final class Registry {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final int MAX_SCHEMAS = 10_000;

    private final HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
    private final Map<Integer, Optional<Avro>> schemas = new HashMap<>();
    private final Map<Integer, Long> unknownSinceMs = new HashMap<>();
    private final String url;
    private final List<String> sensitiveTags;

    Registry(String url, List<String> sensitiveTags) {
        this.url = url.replaceAll("/+$", "");
        this.sensitiveTags = sensitiveTags;
    }

    /** Null if the registry has no Avro schema of that id. */
    Avro schema(int id) {
        if (schemas.containsKey(id)) return schemas.get(id).orElse(null);
        // A replica of the registry may hear of a new schema a moment after its first record.
        if (System.currentTimeMillis() - unknownSinceMs.getOrDefault(id, 0L) < 1000) return null;
        if (schemas.size() + unknownSinceMs.size() > MAX_SCHEMAS) {
            schemas.clear();
            unknownSinceMs.clear();
        }
        Json.Members found = get("/schemas/ids/" + id);
        if (found == null) {
            unknownSinceMs.put(id, System.currentTimeMillis());
            return null;
        }
        schemas.put(id, compile(found));
        return schemas.get(id).orElse(null);
    }

    private Optional<Avro> compile(Json.Members found) {
        if (!"AVRO".equals(found.getOrDefault("schemaType", "AVRO"))) return Optional.empty();
        List<String> texts = new ArrayList<>();
        try {
            addWithReferences(found, texts, new HashSet<>());
            Json.Members metadata = found.object("metadata");
            return Optional.of(new Avro(texts, metadata == null ? null : metadata.object("tags"), sensitiveTags));
        } catch (LeftOut | ClassCastException | NullPointerException unusable) {
            return Optional.empty();
        }
    }

    private void addWithReferences(Json.Members schema, List<String> texts, Set<String> seen) {
        if (schema.get("references") != null)
            for (Json.Members reference : schema.<Json.Members>list("references")) {
                String subject = URLEncoder.encode(reference.text("subject"), UTF_8).replace("+", "%20");
                String path = "/subjects/" + subject + "/versions/" + (int) reference.number("version") + "?deleted=true";
                if (seen.add(path)) addWithReferences(get(path), texts, seen);
            }
        texts.add(schema.text("schema"));
    }

    private Json.Members get(String path) {
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path)).timeout(TIMEOUT);
            String login = RecordFunction.secret("HEADWATER_REGISTRY_AUTHORIZATION");
            if (login != null) request.header("Authorization", login);
            HttpResponse<String> answer = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
            // A wrong address answers 404 too, but not with the code of a missing schema.
            if (answer.statusCode() == 404 && answer.body().matches("(?s).*\\b4040[123]\\b.*")) return null;
            if (answer.statusCode() != 200) throw new IOException("HTTP " + answer.statusCode());
            return (Json.Members) Json.parse(answer.body());
        } catch (IOException | InterruptedException | LeftOut | IllegalArgumentException error) {
            if (error instanceof InterruptedException) Thread.currentThread().interrupt();
            // A complaint about a header would quote the login.
            throw new IllegalStateException("The schema registry at " + url + " gave no schema.", error instanceof IOException ? error : null);
        }
    }
}
