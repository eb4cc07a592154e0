from support.faults.edits import Fault, add_class, add_member, both, edit, of_code, reference, remove, view

FAULTS = [
    *of_code("bank.Teller", "bank.Teller"),
    Fault("exists", remove("src/bank/Auditor.java")),
    Fault("attachment", edit("bank.Teller", "balance", "total")),
    Fault("write-operation", view('"append"', '"apend"')),
    Fault("reach", edit("bank.Teller", "ledger.append(amount);", "ledger.sum();")),
    Fault("reach", edit("bank.Teller", "ledger.append(amount);", "")),
    *reference(
        "non-accessor", "bank.Report", "bank.Ledger", both(view("complete: true", ""), add_class("bank.Report"))
    ),
    Fault("read-only", add_member("bank.Auditor", "void fix() { ledger.append(1); }")),
    Fault("read-only", edit("bank.Teller", "return ledger", "book(0); return ledger")),
]
