package headwater;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.*;
import org.apache.flink.table.annotation.*;
import org.apache.flink.types.Row;

/** A query's columns as one JSON object. */
@FunctionHint(output = @DataTypeHint("ROW<row_json BYTES>"))
public class Project extends RecordFunction {
    public void eval(String planJson, Integer partition, Long offset, String doc, byte[] key, Map<String, byte[]> headers) {
        handle(planJson, partition, offset, () -> {
            Json.Members row = new Json.Members();
            Expression record = Expression.on(doc);
            plan.object("columns").forEach((name, column) -> row.put(name, record.evaluate(column)));
            byte[] json = Json.write(row, false).getBytes(UTF_8);
            assertFits(key, json, headers);
            return List.of(Row.of((Object) json));
        });
    }
}
