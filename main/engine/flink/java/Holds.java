package headwater;

import org.apache.flink.table.functions.ScalarFunction;

/** Whether one test of a query is true, false or NULL of a document from `Read`. */
public class Holds extends ScalarFunction {
    public Boolean eval(String doc, String test) {
        return Values.truth(Expression.on(doc).evaluate(Expression.parse(test)));
    }
}
