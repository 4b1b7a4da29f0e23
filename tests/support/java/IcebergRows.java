import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;

/** Prints one column of each TABLE:COLUMN, read with Iceberg's own reader. NAME=VALUE is a setting of the catalog. */
public class IcebergRows {
  public static void main(String[] args) {
    Map<String, String> settings = new HashMap<>();
    for (String arg : args) if (arg.contains("=")) settings.put(arg.split("=", 2)[0], arg.split("=", 2)[1]);
    var catalog = CatalogUtil.buildIcebergCatalog("iceberg", settings, null);
    for (String arg : args) {
      if (arg.contains("=")) continue;
      String[] wanted = arg.split(":");
      for (var row : IcebergGenerics.read(catalog.loadTable(TableIdentifier.parse(wanted[0]))).build()) {
        Object value = row.getField(wanted[1]);
        System.out.println(value instanceof ByteBuffer bytes ? StandardCharsets.UTF_8.decode(bytes) : value);
      }
    }
    System.exit(0);
  }
}
