"""A small Python project whose functions are edited by name, with coverage made up as LCOV."""

SOURCE = "bank/ledger.py"
FUNCTIONS = ("deposit", "withdraw", "interest", "fee")


def format_function(name, value):
    return f"def {name}(amount):\n    result = amount * {value}  # in {name}\n    return result\n\n\n"


class Ledger:
    def __init__(self, repo):
        self.repo = repo
        self.path = SOURCE
        source = "".join(format_function(name, 10 * number) for number, name in enumerate(FUNCTIONS, 1))
        self.start = repo.commit({SOURCE: source, "README": "A bank\n"}, "Start")

    def set(self, **values):
        """Gives each named function another value, and adds those that are missing."""
        for name, value in values.items():
            lines = self.repo.read(self.path).splitlines(keepends=True)
            marked = [number for number, line in enumerate(lines) if line.endswith(f"# in {name}\n")]
            if marked:
                lines[marked[0]] = f"{lines[marked[0]].split('*')[0]}* {value}  # in {name}\n"
            else:
                lines.append(format_function(name, value))
            self.repo.write({self.path: "".join(lines).encode()})

    def commit(self, message="Edit", author="Developer", **values):
        self.set(**values)
        return self.repo.commit(message=message, author=author)

    def report(self, *executed):
        lines = [
            f"DA:{number},{int(line.split('# in ')[1] in executed)}\n"
            for number, line in enumerate(self.repo.read(self.path).splitlines(), 1)
            if "# in " in line
        ]
        return self.repo.write_outside("lcov.info", f"SF:{self.path}\n{''.join(lines)}end_of_record\n")

    def cover(self, *executed, stage="unit"):
        self.repo.get_output("import", self.report(*executed), "--stage", stage)

    def methods(self, *options):
        """The changed methods by name; since the start, unless options say otherwise."""
        answer = self.repo.get_json("gaps", *(options or ("--base", self.start)))
        return {method["name"]: method for method in answer["methods"]}

    def gaps(self, *options):
        """The cause of each gap that is not accepted."""
        methods = self.methods(*options).items()
        return {name: method["cause"] for name, method in methods if not method["tested"] and "accepted" not in method}
