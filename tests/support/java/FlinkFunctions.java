import static java.nio.charset.StandardCharsets.UTF_8;

import headwater.HeadwaterFunctions.*;
import java.io.*;
import java.lang.management.*;
import java.time.Instant;
import java.util.*;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.metrics.*;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.Row;

/**
 * Calls the jobs' functions as a task does. Arguments: names and plans in pairs.
 * Reads lines of "FUNCTION VALUE", and answers each with "OUTCOME CPU_MS TEXT". Values and texts are base64.
 */
public class FlinkFunctions {
    private static final Map<String, String> PLANS = new HashMap<>();
    private static final Map<String, byte[]> HEADERS = Map.of("trace", "7".getBytes(UTF_8));
    private static final Read READ = new Read();
    private static final Project PROJECT = new Project();
    private static final Pseudonymise PSEUDONYMISE = new Pseudonymise();
    private static final Detect DETECT = new Detect();
    private static final List<Row> ROWS = new ArrayList<>();
    private static final Counter LEFT_OUT = new SimpleCounter();

    private static String taken(int field) {
        Object value = ROWS.isEmpty() ? "" : ROWS.remove(0).getField(field);
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : (String) value;
    }

    private static String call(String name, byte[] value) {
        ROWS.clear();
        if (name.equals("detect")) {
            DETECT.eval(PLANS.get(name), "orders", 0, 0L, null, value, HEADERS);
            return ROWS.toString();
        }
        if (name.equals("pseudonymise")) {
            PSEUDONYMISE.eval(PLANS.get(name), 0, 0L, null, value, HEADERS);
            return taken(1);
        }
        READ.eval(PLANS.get("read"), 0, 0L, Instant.EPOCH, null, value, HEADERS);
        if (name.equals("project") && !ROWS.isEmpty()) PROJECT.eval(PLANS.get(name), 0, 0L, taken(0), null, HEADERS);
        return taken(0);
    }

    public static void main(String[] args) throws IOException {
        for (int at = 0; at < args.length; at += 2) PLANS.put(args[at], args[at + 1]);
        FunctionContext context = new FunctionContext(null) {
            @Override
            public MetricGroup getMetricGroup() {
                return new UnregisteredMetricsGroup() {
                    @Override
                    public Counter counter(String name) {
                        return LEFT_OUT;
                    }
                };
            }
        };
        for (RecordFunction function : List.of(READ, PROJECT, PSEUDONYMISE, DETECT)) {
            function.open(context);
            function.setCollector(new ListCollector<>(ROWS));
        }

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            String[] words = line.split(" ", -1);
            long leftOut = LEFT_OUT.getCount(), startNs = threads.getCurrentThreadCpuTime();
            String outcome, text;
            try {
                text = call(words[0], Base64.getDecoder().decode(words[1]));
                outcome = LEFT_OUT.getCount() > leftOut ? "left-out" : "passed";
            } catch (Throwable failure) {
                text = failure.toString();
                outcome = "failed";
            }
            long cpuMs = (threads.getCurrentThreadCpuTime() - startNs) / 1_000_000;
            System.out.println(outcome + " " + cpuMs + " " + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
        }
    }
}
