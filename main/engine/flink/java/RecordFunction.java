package headwater;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.*;
import java.util.*;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.functions.*;
import org.apache.flink.types.Row;
import org.slf4j.LoggerFactory;

/** A function over Kafka's records. Its first argument is a plan, the same JSON in every call. */
public abstract class RecordFunction extends TableFunction<Row> {
    private static final int PLAN_VERSION = 1;
    private static final long LOG_EVERY_MS = 10_000;

    private transient Counter leftOut;
    private transient long loggedAtMs;
    transient Json.Members plan;
    transient Decoder decoder;

    @Override
    public void open(FunctionContext context) {
        leftOut = context.getMetricGroup().counter("headwaterLeftOut");
    }

    void prepare() {}

    /** The rows are collected outside the guard, so that a failure further on is never taken for a bad record. */
    final void handle(String planJson, int partition, long offset, java.util.function.Supplier<List<Row>> work) {
        if (plan == null) {
            plan = (Json.Members) Json.parse(planJson, Integer.MAX_VALUE);
            if (plan.number("version") != PLAN_VERSION)
                throw new IllegalStateException("This script needs other functions. Build them again: headwater flink functions");
            decoder = new Decoder(plan);
            prepare();
        }
        List<Row> rows = List.of();
        try {
            rows = work.get();
        } catch (LeftOut fault) {
            leaveOut(partition, offset, fault.getMessage());
        } catch (StackOverflowError fault) {
            leaveOut(partition, offset, "it is nested too deep");
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ClassCastException | NullPointerException fault) {
            // Its message may quote the record.
            leaveOut(partition, offset, "reading it raised " + fault.getClass().getSimpleName());
        }
        rows.forEach(this::collect);
    }

    final void leaveOut(int partition, long offset, String reason) {
        leftOut.inc();
        if (System.currentTimeMillis() - loggedAtMs < LOG_EVERY_MS) return;
        loggedAtMs = System.currentTimeMillis();
        LoggerFactory.getLogger(getClass()).warn("Left out offset {} of partition {}: {}.", offset, partition, reason);
    }

    /** The producer would fail on it, and again after every restart. */
    final void assertFits(byte[] key, byte[] value, Map<String, byte[]> headers) {
        long size = sizeOf(key) + sizeOf(value);
        for (var header : headers.entrySet()) size += 3L * header.getKey().length() + sizeOf(header.getValue()) + 10;
        if (size > plan.number("maxBytes")) throw new LeftOut("it is too large for the target");
    }

    private static long sizeOf(byte[] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    /** From the task manager's environment: the variable itself, or the file that NAME_FILE names. */
    static String secret(String name) {
        String file = System.getenv(name + "_FILE");
        try {
            String text = file == null ? System.getenv(name) : Files.readString(Path.of(file));
            return text == null ? null : Decoder.trim(text);
        } catch (IOException error) {
            throw new UncheckedIOException("Cannot read the file that " + name + "_FILE names.", error);
        }
    }
}
