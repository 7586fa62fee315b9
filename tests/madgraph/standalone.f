c     Prints the masses of a subprocess of MadGraph's standalone output,
c     and then its squared amplitude at each point of standard input.
      program driver
      implicit none
      include 'nexternal.inc'
      include 'coupl.inc'
      double precision zero, pmass(nexternal), p(0:3, nexternal), square
      parameter (zero = 0d0)
      integer status
      call setpara('param_card.dat')
      include 'pmass.inc'
      write (*, '(a, 12es25.16)') 'masses', pmass
      do
        read (*, *, iostat=status) p
        if (status .ne. 0) exit
        call smatrix(p, square)
        write (*, '(a, es25.16)') 'square', square
      end do
      end
