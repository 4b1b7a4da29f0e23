import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.table.gateway.SqlGateway;
import org.apache.flink.table.gateway.service.context.DefaultContext;
import org.apache.flink.table.gateway.service.session.SessionManager;

/** A Flink session cluster and its SQL Gateway in one JVM, on loopback. Arguments: their two ports. */
public class FlinkServer {
    public static void main(String[] args) throws Exception {
        String host = "127.0.0.1";
        Configuration flink = Configuration.fromMap(Map.of(
            "rest.address", host,
            "rest.port", args[0],
            "rest.bind-port", args[0],
            "jobmanager.bind-host", host,
            "taskmanager.bind-host", host,
            "metrics.fetcher.update-interval", "500 ms",
            "web.refresh-interval", "200 ms",
            "taskmanager.memory.managed.size", "64 mb",
            "execution.target", "remote"));
        // With one task for each step, no two results could overtake each other.
        flink.setString("parallelism.default", "2");
        new MiniCluster(new MiniClusterConfiguration.Builder()
            .setConfiguration(flink).setCommonBindAddress(host).setNumSlotsPerTaskManager(12).build()).start();

        Configuration gateway = new Configuration();
        for (String name : new String[] {"address", "bind-address"}) gateway.setString("sql-gateway.endpoint.rest." + name, host);
        gateway.setString("sql-gateway.endpoint.rest.port", args[1]);
        new SqlGateway(gateway, SessionManager.create(new DefaultContext(flink, java.util.List.of()))).start();
        // It ends with the test that holds its standard input.
        System.in.read();
        Runtime.getRuntime().halt(0);
    }
}
