"""A short, seeded run of the differential benchmark."""

import json
import sys

from support.repository import PROJECT

APPLICATION = {
    ".gitignore": "__pycache__\n",
    "greeting.txt": "Hello {name}\nWelcome back\n",
    "orders.py": """\
        import os
        from dataclasses import dataclass
        FREE_SHIPPING = 50
        HISTORY = []
        @dataclass
        class Order:
            price: int
            count: int = 1
            @property
            def total(self) -> int:
                return self.price * self.count + compute_shipping(self.price)
        def compute_shipping(price: int, fee=5):
            if price >= FREE_SHIPPING:
                return 0
            return fee
        def submit_order(order):
            HISTORY.append(order)
            return len(HISTORY)
        def format_greeting(name):
            with open("greeting.txt") as file:
                return file.read().format(name=name) + os.environ.get("SHOP_SIGNATURE", "Shop")
        """,
    "test_orders.py": """\
        import unittest
        import orders
        class Orders(unittest.TestCase):
            def test_1_total(self):
                self.assertEqual(orders.Order(10).total, 15)
            def test_2_free_shipping(self):
                self.assertEqual(orders.compute_shipping(50), 0)
            def test_3_submit(self):
                self.assertEqual(orders.submit_order(orders.Order(1)), 1)
            def test_4_history(self):
                self.assertEqual(orders.HISTORY[0].price, 1)
            def test_5_greeting(self):
                self.assertEqual(orders.format_greeting("Ada"), "Hello Ada\\nWelcome back\\nShop")
        """,
}


def test_random_edits_get_the_verdict_of_the_plain_command(repo):
    repo.commit(APPLICATION)
    output = repo.write_outside("comparisons.jsonl", "")
    options = ["--edits", "30", "--chain", "3", "--seed", "1", "--output", output]
    script = PROJECT / "benchmarks/differential.py"
    result = repo.execute(sys.executable, script, ".", *options, "--", sys.executable, "-m", "unittest")
    assert result.returncode == 0, result.stdout + result.stderr
    comparisons = [json.loads(line) for line in output.read_text().splitlines()]
    assert len(comparisons) == 30
    assert any(comparison["is_breaking"] and comparison["selected_share"] < 1 for comparison in comparisons)
    assert any(not comparison["is_breaking"] for comparison in comparisons)
    assert repo.git("status", "--porcelain") == ""
