package headwater;

import java.time.Instant;
import java.util.*;
import org.apache.flink.table.annotation.*;
import org.apache.flink.types.Row;

/** Decodes the parts of a record that a query uses into one JSON document, for `Holds` and `Project`. */
@FunctionHint(output = @DataTypeHint("ROW<doc STRING>"))
public class Read extends RecordFunction {
    public void eval(String planJson, Integer partition, Long offset, Instant time, byte[] key, byte[] value, Map<String, byte[]> headers) {
        handle(planJson, partition, offset, () -> {
            if (plan.containsKey("maxBytes")) assertFits(key, value, headers);
            Json.Members doc = new Json.Members(), texts = new Json.Members();
            doc.put("partition", partition);
            doc.put("offset", offset);
            doc.put("timestamp_ms", time.toEpochMilli() == -1 ? null : time.toEpochMilli());
            headers.forEach((name, bytes) -> texts.put(name,
                bytes == null ? null : Objects.requireNonNullElseGet(Decoder.textOf(bytes), () -> HexFormat.of().formatHex(bytes))));
            doc.put("headers", texts);
            add(doc, "key", key, headers);
            add(doc, "value", value, headers);
            return List.of(Row.of(Json.write(doc, false)));
        });
    }

    private void add(Json.Members doc, String side, byte[] bytes, Map<String, byte[]> headers) {
        if (bytes == null) return;
        doc.put(side + "_size", bytes.length);
        if (!plan.list("sides").contains(side)) return;
        Decoder.Payload payload = decoder.decode(side, bytes, headers);
        if (payload.format() == Decoder.Format.BINARY) throw new LeftOut("its " + side + " is binary, of no known format");
        // JSON goes in as it was written, since LIKE on an object sees its escapes.
        if (payload.isJson()) doc.put(side, new Json.Digits(payload.text().replaceFirst("^\ufeff", "")));
        else doc.put(side + "_text", payload.text());
    }
}
