"""Everything that a world is made of, declared once. Records, saves, hashes and the doors derive from these rows.

One rule keeps old worlds' futures: a row added since the first release has a neutral value. At that value it
does nothing and is left out of the hash and the save, and it is what an older save gets.
"""
